#include "tools/elm_setup/command.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "tools/elm_setup/build_flags.hpp"
#include "tools/elm_setup/elm_tree.hpp"
#include "tools/elm_setup/interfaces.hpp"
#include "tools/elm_setup/landio_modules.hpp"
#include "tools/elm_setup/redirect.hpp"
#include "tools/elm_setup/restart_handle.hpp"
#include "tools/elm_setup/source_mods.hpp"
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

// ELM's modules that landio's stand in for. Reports the files that ELM lacks.
SourceSet replaced_sources(const FilesByName& elm, const fs::path& source, Findings& findings) {
  std::vector<std::string> needed(redirected_files.begin(), redirected_files.end());
  SourceSet replaced;
  const auto modules = landio_modules();
  for (const auto& [name, text] : modules) {
    if (!name.starts_with("landio_")) needed.push_back(name);
  }
  for (const std::string& name : needed) {
    if (!elm.contains(name)) findings.error(source, "has no file " + name);
  }
  for (const auto& [name, path] : elm) {
    if (modules.contains(name) || name.starts_with(elm_netcdf_module + std::string("."))) {
      replaced.add(path, Source::Role::model, read_source(path));
    }
  }
  return replaced;
}

// What the case will compile once the changes are made.
SourceSet sources_after(const std::vector<Change>& changes, const fs::path& folder,
                        const ElmFiles& elm) {
  SourceSet build;
  std::set<std::string> taken;
  for (const Change& change : changes) {
    taken.insert(change.name);
    if (change.action == Change::Action::remove) continue;
    if (change.source_path.empty()) {
      build.add(change.name, Source::Role::landio, change.text);
    } else {
      build.add(change.source_path, Source::Role::redirected, change.text);
    }
  }
  for (const FilesByName& files : {fortran_files_in(folder), elm.own, elm.external}) {
    for (const auto& [name, path] : files) {
      if (taken.insert(name).second) build.add(path, Source::Role::model, read_source(path));
    }
  }
  return build;
}

void print_flags(const BuildFlags& flags) {
  fmt::print("\nFFLAGS: {}\nLDFLAGS: {}\n\n", flags.compile, flags.link);
  // CMake puts CMAKE_EXE_LINKER_FLAGS before the objects, where a static library has no effect.
  fmt::print(
      "In a CIME case, end cmake_macros/MACHINE_COMPILER.cmake with lines that append FFLAGS to\n"
      "CMAKE_Fortran_FLAGS, and LDFLAGS to both CMAKE_CXX_STANDARD_LIBRARIES and\n"
      "CMAKE_Fortran_STANDARD_LIBRARIES. Then run ./case.build --clean-all and ./case.build.\n");
}

}  // namespace

int set_up(const Options& options) {
  const BuildFlags flags = find_build_flags();
  const fs::path source = find_elm_source(options.elm_source);
  const fs::path folder = resolved(options.destination);
  check_destination(folder, options.elm_source, source);
  const ElmFiles elm = list_elm_files(source);

  Findings obstacles;
  const auto changes = plan_changes(elm.own, folder, options.force, obstacles);
  Findings differences;
  const SourceSet replaced = replaced_sources(elm.own, source, differences);
  const SourceSet build = sources_after(changes, folder, elm);
  check_interfaces(build, replaced, differences);
  check_restart_handle(build, differences);
  if (!differences.errors().empty()) {
    differences.error("",
                      "landio does not recognise this ELM; undo the differences above, or use a "
                      "version of landio that was made for it");
  }
  if (print_findings(differences) + print_findings(obstacles) > 0) {
    fmt::print(stderr, "Nothing was written.\n");
    return 1;
  }

  apply_changes(changes, folder);
  fmt::print("In {}:\n", folder.string());
  for (const Change& change : changes) fmt::print("  {}\n", change.report);
  print_flags(flags);
  return 0;
}

}  // namespace landio::elm_setup
