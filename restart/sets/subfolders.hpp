#pragma once

#include <string>
#include <vector>

#include "model/case_files.hpp"

namespace landio {

/// The numbered subfolders in which a case's files are set aside. `CASE.previous.N` is the user's
/// to remove. `CASE.waiting.N` empties itself as the run writes its files again. Serial.
class Subfolders {
 public:
  enum class Kind { previous, waiting };

  explicit Subfolders(const CaseFiles& files) : files_(files) {}

  /// Where files gather until finish(), so that a kill cannot spread them over two subfolders.
  [[nodiscard]] std::string gathering() const;
  void move_in(const std::string& path) const;
  /// For a file that is about to be replaced by a copy of itself.
  void link_in(const std::string& path) const;
  /// Numbers what has gathered, also in a job that was killed. Returns its folder, or "".
  std::string finish(Kind kind);

  /// Looks for the files that wait. A new run will not write them again, so it keeps them for good.
  void adopt_waiting(bool is_same_run);
  void release_written();

 private:
  [[nodiscard]] std::vector<std::string> existing(Kind kind) const;
  [[nodiscard]] std::string next_name(Kind kind) const;

  const CaseFiles& files_;
  std::vector<std::string> waiting_;
};

}  // namespace landio
