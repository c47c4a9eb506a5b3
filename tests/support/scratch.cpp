#include "tests/support/scratch.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/support/ranks.hpp"

namespace landio::test {

namespace fs = std::filesystem;

Scratch::Scratch() : path_(fs::temp_directory_path() / "landio-test-XXXXXX") {
  if (is_root() && mkdtemp(path_.data()) == nullptr) {
    throw std::runtime_error("cannot make " + path_);
  }
  share_from_root(path_);
}

Scratch::~Scratch() {
  wait_for_world();
  std::error_code ignored;
  if (is_root()) fs::remove_all(path_, ignored);
}

std::vector<std::string> names_in(const std::string& folder, const std::string& part) {
  std::vector<std::string> names;
  if (!fs::exists(folder)) return names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.find(part) != std::string::npos) names.push_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string contents_of(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const std::string& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path);
}

}  // namespace landio::test
