#pragma once

#include <chrono>
#include <string>

namespace landio {

/// One line on standard error that shows how far a command is, and is gone with this object.
/// It shows only on a terminal, and not if the output goes into a pipe, as to a pager.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `share` runs from 0 to 1.
  void show(const std::string& path, double share);
  [[nodiscard]] auto reporter() {
    return [this](const std::string& path, double share) { show(path, share); };
  }
  /// Before anything else is printed.
  void clear();

 private:
  void draw(const std::string& text);

  std::size_t width_ = 0;  ///< 0 if nothing is to show.
  std::size_t drawn_ = 0;
  std::chrono::steady_clock::time_point next_{};
};

}  // namespace landio
