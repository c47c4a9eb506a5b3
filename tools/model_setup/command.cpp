#include "tools/model_setup/command.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "tools/model_setup/build_flags.hpp"
#include "tools/model_setup/case_edits.hpp"
#include "tools/model_setup/landio_modules.hpp"
#include "tools/model_setup/redirect.hpp"
#include "tools/model_setup/source_checks.hpp"
#include "tools/model_setup/source_mods.hpp"
#include "tools/model_setup/source_tree.hpp"
#include "tools/model_setup/toolchain.hpp"
#include "tools/print_findings.hpp"

namespace landio::model_setup {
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

void check_destination(const LandModel& model, const fs::path& folder, const fs::path& given,
                       const fs::path& source) {
  if (lies_in(folder, source) || lies_in(folder, given)) {
    fail(ErrorKind::usage, "{} is inside {}, where {}-setup changes nothing; {}", folder.string(),
         given.string(), model.key,
         lies_in(folder, source) ? "name the case's SourceMods/src." + model.component
                                 : fmt::format("if your case is there, give {} as {}_SRC",
                                               source.string(), model.name));
  }
}

// By name. With make, a module that changes is what gets the model compiled again.
std::map<std::string, std::string> modules_for(const LandModel& model, const FilesByName& sources,
                                               const BuildFlags& flags) {
  auto modules = landio_modules(model.key);
  for (const std::string& name : model.kept_files) {
    if (sources.contains(name))
      modules["landio_" + name] = with_module_renamed(read_source(sources.at(name)));
  }
  if (model.is_built_by_make)
    modules.at("landio_io.F90") += fmt::format("! For the build {:016x}\n", flags.fingerprint);
  return modules;
}

Source model_source(const std::string& name, const std::string& path) {
  return {name, path, Source::Role::model, outline_of(read_source(path))};
}

// The modules that landio's stand in for. Reports the files that the model lacks.
std::vector<Source> replaced_sources(const LandModel& model, const FilesByName& sources,
                                     const fs::path& source, Findings& findings) {
  std::vector<Source> replaced;
  const auto is_there = [&](const std::string& name) {
    if (!sources.contains(name)) findings.error(source, "has no file " + name);
    return sources.contains(name);
  };
  for (const Redirection& redirection : model.redirections) is_there(redirection.file);
  for (const auto& [name, text] : landio_modules(model.key)) {
    if (!name.starts_with("landio_") && is_there(name))
      replaced.push_back(model_source(name, sources.at(name)));
  }
  return replaced;
}

// What the case will compile once the changes are made.
std::vector<Source> sources_after(const std::vector<Change>& changes, const fs::path& folder,
                                  const ModelFiles& model) {
  std::vector<Source> build;
  std::set<std::string> taken;
  for (const Change& change : changes) {
    taken.insert(change.name);
    if (change.action == Change::Action::remove) continue;
    const auto role = change.source_path.empty() ? Source::Role::landio : Source::Role::redirected;
    build.push_back({change.name, change.source_path, role, outline_of(change.text)});
  }
  for (const FilesByName& files : {fortran_files_in(folder), model.own, model.external}) {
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
       "FATES is missing from {}; in the model's root, run `git submodule update --init "
       "--recursive`, or `bin/git-fleximod update` where there is that",
       source.string());
}

bool is_refused(const Findings& findings) {
  if (print_findings(findings) == 0) return false;
  fmt::print(stderr, "Nothing was written.\n");
  return true;
}

// Reports each file in the way, and each way in which the model does not suit landio's modules.
std::vector<Change> checked_changes(const LandModel& model, const fs::path& given,
                                    const fs::path& folder, const BuildFlags& flags, bool force,
                                    Findings& findings) {
  const fs::path source = find_source(model, given);
  check_destination(model, folder, given, source);
  const ModelFiles files = list_model_files(source);

  auto changes =
      plan_changes(model, modules_for(model, files.own, flags), files.own, folder, force, findings);
  const std::size_t obstacles = findings.errors().size();
  const auto replaced = replaced_sources(model, files.own, source, findings);
  const auto build = sources_after(changes, folder, files);
  check_submodules(build, source);
  check_sources(build, replaced, findings);
  if (findings.errors().size() > obstacles) {
    findings.error("", fmt::format("landio does not recognise this {}; undo the differences above, "
                                   "or use a version of landio that was made for it",
                                   model.name));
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

// make keeps its list of sources, and goes by the files' ages.
void advise_cleaning(const LandModel& model) {
  if (model.is_built_by_make)
    fmt::print("If the case has been built before, first run ./case.build --clean-all.\n");
}

int fill_folder(const LandModel& model, const Options& options) {
  const BuildFlags flags = find_build_flags();
  const fs::path folder = resolved(options.destination);
  Findings findings;
  const auto changes =
      checked_changes(model, options.folder, folder, flags, options.force, findings);
  if (is_refused(findings)) return 1;
  apply_and_report(changes, folder);
  fmt::print("\nFFLAGS: {}\nLDFLAGS: {}\n", flags.compile, flags.link);
  return 0;
}

int set_up_case(const LandModel& model, const Options& options) {
  const BuildFlags flags = find_build_flags();
  const CimeCase cime = ask_case(model, find_case(model, options.folder));
  check_toolchain(cime);
  check_case_files(cime);
  Findings findings;
  const auto changes =
      checked_changes(model, find_source(model, cime.source_root), resolved(cime.source_mods()),
                      flags, options.force, findings);
  if (is_refused(findings)) return 1;
  apply_and_report(changes, cime.source_mods());
  report_on_case(cime, edit_case(cime, flags));
  fmt::print("From the next ./case.build on, the case writes through landio.\n");
  advise_cleaning(model);
  return 0;
}

// It needs neither Python nor the model's source, which may be what is wrong.
int undo(const LandModel& model, const Options& options) {
  const bool is_case = options.destination.empty();
  const CimeCase cime{model, is_case ? find_case(model, options.folder) : fs::path()};
  const fs::path folder = is_case ? cime.source_mods() : resolved(options.destination);
  Findings findings;
  const auto changes = plan_removal(folder, options.force, findings);
  if (is_refused(findings)) return 1;
  apply_and_report(changes, folder);
  if (is_case) report_on_case(cime, restore_case(cime));
  fmt::print("From the next build on, {} writes its own files.\n", model.name);
  advise_cleaning(model);
  return 0;
}

}  // namespace

int set_up(const LandModel& model, const Options& options) {
  if (options.undo) return undo(model, options);
  return options.destination.empty() ? set_up_case(model, options) : fill_folder(model, options);
}

}  // namespace landio::model_setup
