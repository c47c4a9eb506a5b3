#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

#include "model/tape_name.hpp"

namespace landio {

using Lines = std::vector<std::string>;

/// "1 file", "2 files".
inline std::string counted(std::int64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

inline std::string tape_title(const TapeName& name) {
  return fmt::format("tape {} ({})", name.number, name.in_files());
}

inline std::string size_text(double bytes) {
  for (const char* unit : {"B", "kB", "MB", "GB", "TB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.1f} PB", bytes);
}

}  // namespace landio
