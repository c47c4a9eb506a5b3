#pragma once

#include <string>
#include <vector>

namespace landio::test {

/// An empty folder that is removed with all that it holds. Under MPI, making and destroying it are
/// collective over the world, and all ranks share it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

/// The sorted names in `folder` that contain `part`; none if there is no such folder.
std::vector<std::string> names_in(const std::string& folder, const std::string& part = {});
std::string contents_of(const std::string& path);
void write_file(const std::string& path, const std::string& bytes);

}  // namespace landio::test
