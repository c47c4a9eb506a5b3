#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace landio {

inline constexpr std::int64_t max_sites_bytes = 64 << 20;

struct Site {
  std::string name;  ///< UTF-8, 1 to 256 bytes.
  double lat = 0;    ///< Degrees north.
  double lon = 0;    ///< Degrees east, from -360 to 360.
};

/// Reads a CSV table of at least one site. Throws a config error that names `source` and the lines.
std::vector<Site> parse_sites(std::string_view text, const std::string& source);

}  // namespace landio
