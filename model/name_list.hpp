#pragma once

#include <map>
#include <string>
#include <vector>

namespace landio {

/// The global attribute of a file that is begun under `hist_file_name`: landio's own name for it.
inline constexpr const char* own_name_attribute = "landio_name";

/// `CASE.elm.names`, which tells where history files went when they took their final names. Serial.
///
/// A line is added before a file moves, and stays. So it only tells where to look: a file that is
/// still under its own name wins, and what lies under the final one must prove to be that file.
class NameList {
 public:
  NameList() = default;
  /// A list that is not there is empty.
  explicit NameList(const std::string& list);
  /// `names` are final ones by own ones, both relative to the list's folder. Durable.
  static void add(const std::string& list, const std::map<std::string, std::string>& names);

  /// In order.
  [[nodiscard]] std::vector<std::string> own_names() const;
  /// "" if it has none.
  [[nodiscard]] std::string final_path(const std::string& own_path) const;
  /// Where the file is now. Its own path if it is nowhere.
  [[nodiscard]] std::string where_is(const std::string& own_path) const;
  /// Moves it back to its own name, and removes the folders that this leaves empty.
  void take_back(const std::string& own_path) const;

 private:
  std::string directory_;
  std::map<std::string, std::string> names_;
};

/// The own_name_attribute of a file, or "" if it has none or cannot be read.
std::string own_name_in(const std::string& path);
/// Whether the file at `path` is the history file which landio calls `own_path`.
bool is_renamed(const std::string& path, const std::string& own_path);

}  // namespace landio
