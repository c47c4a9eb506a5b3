#include "tools/elm_setup/case_edits.hpp"

#include <algorithm>

#include "config/text/characters.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "tools/elm_setup/elm_tree.hpp"
#include "tools/elm_setup/toolchain.hpp"

// CIME remakes Macros.cmake from the folder CMAKE_MACROS_DIR in each clone and at each
// `case.setup --reset`, and keeps only SourceMods, user_* and the XML files. So that folder becomes
// one in SourceMods, with landio's line in its Macros.cmake and links to all the other macros.
namespace landio::elm_setup {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view own_macros = "SourceMods/src.elm/landio_macros";
constexpr std::string_view own_macros_value = "$CASEROOT/SourceMods/src.elm/landio_macros";
constexpr std::string_view former_value = "CMAKE_MACROS_DIR.before-landio";
constexpr std::string_view macros_entry = R"(<entry id="CMAKE_MACROS_DIR" value=")";
constexpr std::string_view include_line =
    "\ninclude(\"${CASEROOT}/SourceMods/src.elm/landio.cmake\" OPTIONAL)\n";

// CIME's tests compare the newest file of each series, and by themselves see one in a split tape.
constexpr std::string_view elm_archive_entry = R"(<comp_archive_spec compname="elm")";
constexpr std::string_view split_series =
    R"(<hist_file_ext_regex>h\d+\..+(?=\.\d{4,}-\d\d)</hist_file_ext_regex>)";

constexpr std::string_view settings_name = "landio.yaml";
constexpr std::string_view cloned_settings_name = "user_nl_landio";
constexpr std::string_view blank_settings =
    "# landio's own keys for this case; see docs/configuration.md. ELM's stay in user_nl_elm.\n"
    "# hist_deflate: 1\n";

std::string text_of(const fs::path& path) {
  return fs::exists(path) ? read_source(path) : "";
}

// The value as it is written, with its variables.
std::string macros_value_in(const std::string& xml) {
  const std::size_t at = xml.find(macros_entry);
  if (at == std::string::npos) return "";
  const std::size_t begin = at + macros_entry.size();
  return xml.substr(begin, xml.find('"', begin) - begin);
}

std::string former_macros_value(const CimeCase& cime) {
  std::string value = macros_value_in(text_of(cime.folder / "env_case.xml"));
  if (value != own_macros_value) return value;
  const std::string kept = text_of(cime.folder / own_macros / former_value);
  return kept.empty() ? "$SRCROOT/cime_config/machines/cmake_macros" : kept;
}

fs::path former_macros(const CimeCase& cime) {
  return replaced(former_macros_value(cime), "$SRCROOT", cime.source_root.string());
}

std::string cmake_text(std::string text) {
  for (const std::string special : {"\\", "\"", "$"})
    text = replaced(text, special, "\\" + special);
  return text;
}

// CMAKE_EXE_LINKER_FLAGS would come before the objects, where a static library has no effect.
std::string cmake_lines(const CimeCase& cime, const BuildFlags& flags) {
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
      toolchain_guard(cmake_text(cime.mpi)), cmake_text(flags.compile), cmake_text(flags.link),
      flags.fingerprint);
}

class CaseEditor {
 public:
  explicit CaseEditor(const CimeCase& cime) : folder_(cime.folder) {}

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
      write(name, replaced(xml, fmt::format("{}{}\"", macros_entry, macros_value_in(xml)),
                           fmt::format("{}{}\"", macros_entry, value)));
    }
  }

  void link_macros(const fs::path& former) const {
    for (const std::string& name : list_directory(former)) {
      const fs::path link = folder_ / own_macros / name;
      if (!fs::exists(fs::symlink_status(link))) fs::create_symlink(former / name, link);
    }
  }

  void name_split_series() {
    std::string xml = read("env_archive.xml");
    const std::size_t at = xml.find("<rest_history_varname>", xml.find(elm_archive_entry));
    if (at == std::string::npos || xml.find(split_series) != std::string::npos) return;
    write("env_archive.xml", xml.insert(at, split_series));
  }

  // A clone gets the link's text under the link's name, and so do a user's or a test's mods.
  void link_settings() {
    const fs::path cloned = folder_ / cloned_settings_name;
    if (!fs::exists(folder_ / settings_name)) {
      write(settings_name, fs::exists(cloned) ? text_of(cloned) : std::string(blank_settings));
    }
    if (fs::is_symlink(cloned)) return;
    fs::remove(cloned);
    fs::create_symlink(settings_name, cloned);
  }

  std::vector<std::string> report;

 private:
  fs::path folder_;
};

}  // namespace

void check_case_files(const CimeCase& cime) {
  if (!fs::exists(former_macros(cime) / "Macros.cmake") || former_macros_value(cime).empty()) {
    fail(ErrorKind::usage,
         "CMAKE_MACROS_DIR in {} names no folder with a Macros.cmake; use a case of E3SM 3.0 or "
         "later, with its source in place",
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
  const auto with_line = [](const std::string& macros) {
    return macros.find(include_line) == std::string::npos ? macros + std::string(include_line)
                                                          : macros;
  };
  editor.write("SourceMods/src.elm/landio.cmake", cmake_lines(cime, flags));
  editor.write(fs::path(own_macros) / former_value, former_macros_value(cime));
  editor.write(fs::path(own_macros) / "Macros.cmake", with_line(text_of(former / "Macros.cmake")));
  editor.link_macros(former);
  editor.set_macros_value(own_macros_value);
  if (const std::string macros = editor.read("Macros.cmake"); !macros.empty())
    editor.write("Macros.cmake", with_line(macros));
  editor.name_split_series();
  editor.link_settings();
  return editor.report;
}

std::vector<std::string> restore_case(const CimeCase& cime) {
  CaseEditor editor(cime);
  editor.set_macros_value(former_macros_value(cime));
  editor.write("Macros.cmake", replaced(editor.read("Macros.cmake"), include_line, ""));
  editor.write("env_archive.xml", replaced(editor.read("env_archive.xml"), split_series, ""));
  editor.remove(own_macros);
  editor.remove("SourceMods/src.elm/landio.cmake");
  if (fs::is_symlink(cime.folder / cloned_settings_name)) editor.remove(cloned_settings_name);
  if (editor.read(settings_name) == blank_settings) editor.remove(settings_name);
  return editor.report;
}

}  // namespace landio::elm_setup
