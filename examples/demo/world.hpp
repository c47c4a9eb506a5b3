#pragma once

#include <landio/landio.hpp>
#include <numbers>

namespace demo {

constexpr double radians(double degrees) {
  return degrees * std::numbers::pi / 180;
}

/// This rank's share of the built-in 4-degree grid.
landio::Domain built_in_domain(const landio::Recorder& io);

/// Metres above the sea, from the built-in grid.
double elevation_at(double lat, double lon);

}  // namespace demo
