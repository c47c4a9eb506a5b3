#include "tools/netcdf_files.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/files.hpp"

namespace landio {
namespace {

bool is_set_aside(const std::string& folder) {
  return std::ranges::any_of(
      std::array{"*.previous.[0-9]*", "*.waiting.[0-9]*", "*.tmp"},
      [&](const char* pattern) { return fnmatch(pattern, folder.c_str(), 0) == 0; });
}

}  // namespace

std::vector<std::string> netcdf_files_under(const std::string& folder) {
  std::vector<std::string> files;
  for (std::vector<std::string> left{"."}; !left.empty();) {
    const std::string below = std::move(left.back());
    left.pop_back();
    for (const std::string& name : list_directory(below == "." ? folder : path_in(folder, below))) {
      const std::string path = path_in(folder, path_in(below, name));
      if (!is_directory(path)) {
        if (name.ends_with(".nc")) files.push_back(path_in(below, name));
      } else if (!is_set_aside(name) && !std::filesystem::is_symlink(path)) {
        left.push_back(path_in(below, name));
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace landio
