#include "tools/elm_setup/command.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "tools/elm_setup/build_flags.hpp"
#include "tools/elm_setup/case_edits.hpp"
#include "tools/elm_setup/elm_tree.hpp"
#include "tools/elm_setup/landio_modules.hpp"
#include "tools/elm_setup/redirect.hpp"
#include "tools/elm_setup/source_checks.hpp"
#include "tools/elm_setup/source_mods.hpp"
#include "tools/elm_setup/toolchain.hpp"
#include "tools/print_findings.hpp"

namespace landio::elm_setup {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  // Twice, since dropping `missing/..` can uncover a link.
  return fs::weakly_canonical(fs::weakly_canonical(fs::absolute(path)));
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path root = fs::canonical(folder);
  return std::ranges::mismatch(root, path).in1 == root.end();
}

void check_destination(const fs::path& folder, const fs::path& given, const fs::path& source) {
  if (lies_in(folder, source) || lies_in(folder, given)) {
    fail(ErrorKind::usage, "{} is inside {}, where elm-setup changes nothing; {}", folder.string(),
         given.string(),
         lies_in(folder, source)
             ? "name the case's SourceMods/src.elm"
             : "if your case is there, give " + source.string() + " as ELM_SRC");
  }
}

Source model_source(const std::string& name, const std::string& path) {
  return {name, path, Source::Role::model, outline_of(read_source(path))};
}

// ELM's modules that landio's stand in for. Reports the files that ELM lacks.
std::vector<Source> replaced_sources(const FilesByName& elm, const fs::path& source,
                                     Findings& findings) {
  std::vector<std::string> needed(redirected_files.begin(), redirected_files.end());
  std::vector<Source> replaced;
  const auto modules = landio_modules();
  for (const auto& [name, text] : modules) {
    if (!name.starts_with("landio_")) needed.push_back(name);
  }
  for (const std::string& name : needed) {
    if (!elm.contains(name)) findings.error(source, "has no file " + name);
  }
  for (const auto& [name, path] : elm) {
    if (modules.contains(name)) replaced.push_back(model_source(name, path));
  }
  return replaced;
}

// What the case will compile once the changes are made.
std::vector<Source> sources_after(const std::vector<Change>& changes, const fs::path& folder,
                                  const ElmFiles& elm) {
  std::vector<Source> build;
  std::set<std::string> taken;
  for (const Change& change : changes) {
    taken.insert(change.name);
    if (change.action == Change::Action::remove) continue;
    const auto role = change.source_path.empty() ? Source::Role::landio : Source::Role::redirected;
    build.push_back({change.name, change.source_path, role, outline_of(change.text)});
  }
  for (const FilesByName& files : {fortran_files_in(folder), elm.own, elm.external}) {
    for (const auto& [name, path] : files) {
      if (taken.insert(name).second) build.push_back(model_source(name, path));
    }
  }
  return build;
}

void check_submodules(const std::vector<Source>& build, const fs::path& source) {
  for (const Source& file : build) {
    if (std::ranges::count(file.outline.modules, "fatesinterfacetypesmod") > 0) return;
  }
  fail(ErrorKind::usage,
       "FATES is missing from {}; run `git submodule update --init --recursive` in E3SM's root",
       (source / "external_models").string());
}

bool is_refused(const Findings& findings) {
  if (print_findings(findings) == 0) return false;
  fmt::print(stderr, "Nothing was written.\n");
  return true;
}

// Reports each file in the way, and each way in which this ELM does not suit landio's modules.
std::vector<Change> checked_changes(const fs::path& given, const fs::path& folder, bool force,
                                    Findings& findings) {
  const fs::path source = find_elm_source(given);
  check_destination(folder, given, source);
  const ElmFiles elm = list_elm_files(source);

  auto changes = plan_changes(elm.own, folder, force, findings);
  const std::size_t obstacles = findings.errors().size();
  const auto replaced = replaced_sources(elm.own, source, findings);
  const auto build = sources_after(changes, folder, elm);
  check_submodules(build, source);
  check_sources(build, replaced, findings);
  if (findings.errors().size() > obstacles) {
    findings.error("",
                   "landio does not recognise this ELM; undo the differences above, or use a "
                   "version of landio that was made for it");
  }
  return changes;
}

void apply_and_report(const std::vector<Change>& changes, const fs::path& folder) {
  if (changes.empty()) return;
  apply_changes(changes, folder);
  fmt::print("In {}:\n", folder.string());
  for (const Change& change : changes) fmt::print("  {}\n", change.report);
}

void report_on_case(const CimeCase& cime, const std::vector<std::string>& edits) {
  if (!edits.empty()) fmt::print("In {}:\n", cime.folder.string());
  for (const std::string& edit : edits) fmt::print("  {}\n", edit);
}

int fill_folder(const Options& options) {
  const BuildFlags flags = find_build_flags();
  const fs::path folder = resolved(options.destination);
  Findings findings;
  const auto changes = checked_changes(options.folder, folder, options.force, findings);
  if (is_refused(findings)) return 1;
  apply_and_report(changes, folder);
  fmt::print("\nFFLAGS: {}\nLDFLAGS: {}\n", flags.compile, flags.link);
  return 0;
}

int set_up_case(const Options& options) {
  const BuildFlags flags = find_build_flags();
  const CimeCase cime = ask_case(find_case(options.folder));
  check_toolchain(cime);
  check_case_files(cime);
  Findings findings;
  const auto changes = checked_changes(cime.source_root / "components/elm",
                                       resolved(cime.source_mods()), options.force, findings);
  if (is_refused(findings)) return 1;
  apply_and_report(changes, cime.source_mods());
  report_on_case(cime, edit_case(cime, flags));
  fmt::print("From the next ./case.build on, the case writes through landio.\n");
  return 0;
}

// It needs neither Python nor ELM's source, which may be what is wrong.
int undo(const Options& options) {
  const bool is_case = options.destination.empty();
  const CimeCase cime{.folder = is_case ? find_case(options.folder) : fs::path()};
  const fs::path folder = is_case ? cime.source_mods() : resolved(options.destination);
  Findings findings;
  const auto changes = plan_removal(folder, options.force, findings);
  if (is_refused(findings)) return 1;
  apply_and_report(changes, folder);
  if (is_case) report_on_case(cime, restore_case(cime));
  fmt::print("From the next build on, ELM writes its own files.\n");
  return 0;
}

}  // namespace

int set_up(const Options& options) {
  if (options.undo) return undo(options);
  return options.destination.empty() ? set_up_case(options) : fill_folder(options);
}

}  // namespace landio::elm_setup
