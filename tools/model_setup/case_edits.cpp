#include "tools/model_setup/case_edits.hpp"

#include <algorithm>

#include "config/text/characters.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "tools/model_setup/source_tree.hpp"
#include "tools/model_setup/toolchain.hpp"

// CIME remakes Macros.cmake from the folder CMAKE_MACROS_DIR in each clone and at each
// `case.setup --reset`, and keeps only SourceMods, user_* and the XML files. So that folder becomes
// one in SourceMods, with landio's line in its Macros.cmake and links to all the other macros.
namespace landio::model_setup {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view former_value = "CMAKE_MACROS_DIR.before-landio";
constexpr std::string_view macros_id = "CMAKE_MACROS_DIR";
constexpr std::string_view settings_name = "landio.yaml";
constexpr std::string_view cloned_settings_name = "user_nl_landio";

std::string blank_settings(const LandModel& model) {
  return fmt::format(
      "# landio's own keys for this case; see docs/configuration.md. {}'s stay in user_nl_{}.\n"
      "# hist_deflate: 1\n",
      model.name, model.component);
}

std::string text_of(const fs::path& path) {
  return fs::exists(path) ? read_source(path) : "";
}

std::string own_macros(const CimeCase& cime) {
  return cime.mods_name() + "/landio_macros";
}

std::string include_line(const CimeCase& cime) {
  return fmt::format("\ninclude(\"${{CASEROOT}}/{}/landio.cmake\" OPTIONAL)\n", cime.mods_name());
}

// CIME's tests compare the newest file of each series, and by themselves see one in a split tape.
std::string split_series(const CimeCase& cime) {
  return fmt::format("<hist_file_ext_regex>{}</hist_file_ext_regex>", cime.model.split_series);
}

std::string entry_opening(std::string_view id) {
  return fmt::format(R"(<entry id="{}" value=")", id);
}

// The value as it is written, with its variables.
std::string value_in(const std::string& xml, std::string_view id) {
  const std::size_t at = xml.find(entry_opening(id));
  if (at == std::string::npos) return "";
  const std::size_t begin = at + entry_opening(id).size();
  return xml.substr(begin, xml.find('"', begin) - begin);
}

std::string former_macros_value(const CimeCase& cime) {
  std::string value = value_in(text_of(cime.folder / "env_case.xml"), macros_id);
  if (value != "$CASEROOT/" + own_macros(cime)) return value;
  const std::string kept = text_of(cime.folder / own_macros(cime) / former_value);
  return kept.empty() ? cime.model.macros : kept;
}

// CESM keeps a machine's macros in a folder of its name, beside the others.
fs::path machine_link(const CimeCase& cime) {
  return cime.source_mods() / value_in(text_of(cime.folder / "env_case.xml"), "MACH");
}

fs::path former_macros(const CimeCase& cime) {
  return replaced(former_macros_value(cime), "$SRCROOT", cime.source_root.string());
}

std::string cmake_text(std::string text) {
  for (const std::string special : {"\\", "\"", "$"})
    text = replaced(text, special, "\\" + special);
  return text;
}

std::string lines_for_make(const CimeCase& cime, const BuildFlags& flags) {
  const auto text = [](const std::string& words) { return cmake_text(replaced(words, "$", "$$")); };
  return fmt::format(
      R"(# Written by `landio {}-setup`.
if(COMP_NAME MATCHES "^({}|driver)$")
{}  string(APPEND FFLAGS " {}")
  string(APPEND SLIBS " {}")
endif()
)",
      cime.model.key, cime.model.component, toolchain_guard(cime), text(flags.compile),
      text(flags.link));
}

// CMAKE_EXE_LINKER_FLAGS would come before the objects, where a static library has no effect.
std::string lines_for_cmake(const CimeCase& cime, const BuildFlags& flags) {
  return fmt::format(
      R"(# Written by `landio elm-setup`. E3SM links with either compiler, depending on the machine.
# CIME also reads the macros for its Makefiles, with whatever compiler CMake finds.
if(CMAKE_Fortran_COMPILER_ID AND COMP_NAME MATCHES "^(elm|cpl)$" AND NOT CONVERT_TO_MAKE)
{0}  # Another build of landio gives other flags, so that all of ELM is compiled again.
  string(APPEND CMAKE_Fortran_FLAGS " {1} -DLANDIO_BUILD_{3:016x}")
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " {2}")
  string(APPEND CMAKE_Fortran_STANDARD_LIBRARIES " {2}")
endif()
)",
      toolchain_guard(cime), cmake_text(flags.compile), cmake_text(flags.link), flags.fingerprint);
}

class CaseEditor {
 public:
  explicit CaseEditor(const CimeCase& cime) : cime_(cime), folder_(cime.folder) {}

  [[nodiscard]] std::string read(const fs::path& name) const { return text_of(folder_ / name); }

  void write(const fs::path& name, const std::string& text) {
    const std::string before = read(name);
    if (before == text) return;
    make_directories(directory_of(folder_ / name));
    replace_text(folder_ / name, text);
    report.push_back(fmt::format("{} {}", before.empty() ? "wrote" : "changed", name.string()));
  }

  void remove(const fs::path& name) {
    if (fs::remove_all(folder_ / name) > 0) report.push_back("removed " + name.string());
  }

  // CIME refuses to build if the case's file differs from its locked copy.
  void set_macros_value(std::string_view value) {
    for (const char* name : {"LockedFiles/env_case.xml", "env_case.xml"}) {
      const std::string xml = read(name);
      write(name,
            replaced(xml, fmt::format("{}{}\"", entry_opening(macros_id), value_in(xml, macros_id)),
                     fmt::format("{}{}\"", entry_opening(macros_id), value)));
    }
  }

  void link_macros(const fs::path& former) const {
    const auto link = [](const fs::path& target, const fs::path& name) {
      if (!fs::exists(fs::symlink_status(name))) fs::create_symlink(target, name);
    };
    for (const std::string& name : list_directory(former)) {
      link(former / name, folder_ / own_macros(cime_) / name);
    }
    const fs::path machine = former.parent_path() / machine_link(cime_).filename();
    if (fs::is_directory(machine)) link(machine, machine_link(cime_));
  }

  void name_split_series() {
    std::string xml = read("env_archive.xml");
    const auto entry = fmt::format(R"(<comp_archive_spec compname="{}")", cime_.model.component);
    const std::size_t at = xml.find("<rest_history_varname>", xml.find(entry));
    if (at == std::string::npos || xml.find(split_series(cime_)) != std::string::npos) return;
    write("env_archive.xml", xml.insert(at, split_series(cime_)));
  }

  // A clone gets the link's text under the link's name, and so do a user's or a test's mods.
  void link_settings() {
    const fs::path cloned = folder_ / cloned_settings_name;
    if (!fs::exists(folder_ / settings_name)) {
      write(settings_name, fs::exists(cloned) ? text_of(cloned) : blank_settings(cime_.model));
    }
    if (fs::is_symlink(cloned)) return;
    fs::remove(cloned);
    fs::create_symlink(settings_name, cloned);
  }

  std::vector<std::string> report;

 private:
  const CimeCase& cime_;
  fs::path folder_;
};

}  // namespace

void check_case_files(const CimeCase& cime) {
  if (!fs::exists(former_macros(cime) / "Macros.cmake") || former_macros_value(cime).empty()) {
    fail(ErrorKind::usage,
         "CMAKE_MACROS_DIR in {} names no folder with a Macros.cmake; use a newer version of the "
         "model, with its source in place",
         (cime.folder / "env_case.xml").string());
  }
  const fs::path own = cime.folder / settings_name;
  const fs::path cloned = cime.folder / cloned_settings_name;
  if (fs::exists(own) && fs::exists(cloned) && text_of(own) != text_of(cloned)) {
    fail(ErrorKind::usage, "{} and {} differ; put all keys into the first, and remove the second",
         own.string(), cloned.string());
  }
}

std::vector<std::string> edit_case(const CimeCase& cime, const BuildFlags& flags) {
  CaseEditor editor(cime);
  const fs::path former = former_macros(cime);
  // The macros end by telling make what they have set.
  const auto with_line = [&](std::string macros) {
    if (macros.find(include_line(cime)) != std::string::npos) return macros;
    const std::size_t report =
        cime.model.is_built_by_make ? macros.rfind("\nif (CONVERT_TO_MAKE)") : macros.size();
    return macros.insert(std::min(report, macros.size()), include_line(cime));
  };
  editor.write(cime.mods_name() + "/landio.cmake", cime.model.is_built_by_make
                                                       ? lines_for_make(cime, flags)
                                                       : lines_for_cmake(cime, flags));
  editor.write(fs::path(own_macros(cime)) / former_value, former_macros_value(cime));
  editor.write(fs::path(own_macros(cime)) / "Macros.cmake",
               with_line(text_of(former / "Macros.cmake")));
  editor.link_macros(former);
  editor.set_macros_value("$CASEROOT/" + own_macros(cime));
  if (const std::string macros = editor.read("Macros.cmake"); !macros.empty())
    editor.write("Macros.cmake", with_line(macros));
  editor.name_split_series();
  editor.link_settings();
  return editor.report;
}

std::vector<std::string> restore_case(const CimeCase& cime) {
  CaseEditor editor(cime);
  editor.set_macros_value(former_macros_value(cime));
  editor.write("Macros.cmake", replaced(editor.read("Macros.cmake"), include_line(cime), ""));
  editor.write("env_archive.xml", replaced(editor.read("env_archive.xml"), split_series(cime), ""));
  editor.remove(own_macros(cime));
  if (fs::is_symlink(machine_link(cime))) fs::remove(machine_link(cime));
  editor.remove(cime.mods_name() + "/landio.cmake");
  if (fs::is_symlink(cime.folder / cloned_settings_name)) editor.remove(cloned_settings_name);
  if (editor.read(settings_name) == blank_settings(cime.model)) editor.remove(settings_name);
  return editor.report;
}

}  // namespace landio::model_setup
