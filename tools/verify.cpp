#include "tools/verify.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/files.hpp"
#include "core/text.hpp"
#include "restart/seal/verify.hpp"
#include "tools/progress.hpp"

namespace landio {

// The name counts too, since damage may have taken a restart's first bytes.
bool is_pointer(const std::string& path) {
  constexpr std::int64_t longest_pointer = 4096;
  return !path.ends_with(".nc") && file_size(path) <= longest_pointer &&
         read_at(path, 0, longest_pointer).find('\0') == std::string::npos;
}

int verify_path(const std::string& path) {
  const auto checked = is_pointer(path)
                           ? verify_pointer(path, Progress().reporter())
                           : std::vector{verify_restart_file(path, Progress().reporter())};
  for (const auto& [file, not_finite] : checked) {
    if (not_finite.empty()) {
      fmt::print("ok {}\n", file);
    } else {
      fmt::print("undamaged {}, but these values are not finite: {}\n", file,
                 joined(not_finite, ", "));
    }
  }
  return 0;
}

int seal_file(const std::string& path) {
  const auto changed = reseal_restart_file(path, Progress().reporter());
  fmt::print("sealed {}; {}\n", path,
             changed.empty() ? "no values had changed" : "changed: " + joined(changed, ", "));
  return 0;
}

}  // namespace landio
