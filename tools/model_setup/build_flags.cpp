#include "tools/model_setup/build_flags.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>
#include <vector>

#include "config/text/characters.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace landio::model_setup {
namespace {

namespace fs = std::filesystem;

// Folders, relative to the program's so that the tree can move.
struct Layout {
  const char* modules;
  const char* fortran_library;
  const char* library;
};

#include "build_layout.inc"

std::string link_flags(const std::string& fortran_library, const std::string& library) {
  std::vector<std::string> words{"-L" + fortran_library, "-llandio_fortran"};
  if (library != fortran_library) words.push_back("-L" + library);
  words.emplace_back("-llandio");
  if (is_shared) words.push_back("-Wl,-rpath," + library);
  std::istringstream list(dependencies);
  for (std::string word; std::getline(list, word, ';');) words.push_back(word);
  for (std::string& word : words) word = shell_word(word);
  return joined(words, " ");
}

}  // namespace

std::string shell_word(const std::string& word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (word.find_first_not_of(plain) == std::string::npos) return word;
  return "'" + replaced(word, "'", "'\\''") + "'";
}

std::string_view fortran_compiler() {
  return fortran_compiler_id;
}

BuildFlags find_build_flags() {
  if (!has_fortran) {
    fail(ErrorKind::usage,
         "this landio was built without its Fortran module, which the model needs; build it with "
         "-DLANDIO_FORTRAN=ON and the model's Fortran compiler");
  }
  const fs::path bin = fs::canonical("/proc/self/exe").parent_path();
  for (const Layout& layout : layouts) {
    const fs::path modules = fs::weakly_canonical(bin / layout.modules);
    const fs::path fortran_library = fs::weakly_canonical(bin / layout.fortran_library);
    const fs::path library = fs::weakly_canonical(bin / layout.library);
    const std::array files{modules / "landio.mod", fortran_library / "liblandio_fortran.a",
                           library / library_name};
    if (!std::ranges::all_of(files, [](const fs::path& file) { return fs::exists(file); }))
      continue;
    BuildFlags flags{shell_word("-I" + modules.string()), link_flags(fortran_library, library)};
    for (const fs::path& file : files)
      flags.fingerprint += hash_of(read_at(file, 0, file_size(file)));
    return flags;
  }
  fail(ErrorKind::io,
       "landio's Fortran module and libraries, which the model needs, are not in {}; build and "
       "install "
       "all of landio, and move the installed tree only as a whole",
       fs::weakly_canonical(bin / layouts[0].library).string());
}

}  // namespace landio::model_setup
