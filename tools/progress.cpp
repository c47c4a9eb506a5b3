#include "tools/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "core/files.hpp"

namespace landio {

Progress::Progress() {
  winsize terminal{};
  struct stat output {};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0 || ::fstat(STDOUT_FILENO, &output) != 0 ||
      S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode))
    return;
  width_ = terminal.ws_col > 0 ? terminal.ws_col - 1 : 79;
}

void Progress::show(const std::string& path, double share) {
  const auto now = std::chrono::steady_clock::now();
  if (width_ == 0 || now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  // A line that wraps could not be taken back.
  draw(fmt::format("{:3.0f}% {}", 100 * share, base_name(path)).substr(0, width_));
}

void Progress::clear() {
  if (drawn_ > 0) draw("");
}

void Progress::draw(const std::string& text) {
  std::fputs(("\r" + std::string(drawn_, ' ') + "\r" + text).c_str(), stderr);
  drawn_ = text.size();
}

}  // namespace landio
