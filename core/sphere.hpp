#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "core/maths.hpp"

namespace landio {

inline constexpr double earth_radius_km = 6371.22;  ///< CIME's.
inline constexpr double radians_per_degree = std::numbers::pi / 180;

/// A point on the unit sphere.
using UnitVector = std::array<double, 3>;

/// From degrees.
inline UnitVector place_at(double lat, double lon) {
  const double ring = maths::cos(lat * radians_per_degree);
  return {ring * maths::cos(lon * radians_per_degree), ring * maths::sin(lon * radians_per_degree),
          maths::sin(lat * radians_per_degree)};
}

/// The straight distance between two places on the unit sphere, which are given in degrees.
inline double chord_between(double lat, double lon, double other_lat, double other_lon) {
  const double north = maths::sin((other_lat - lat) * radians_per_degree / 2);
  const double east = maths::sin((other_lon - lon) * radians_per_degree / 2);
  const double rings =
      maths::cos(lat * radians_per_degree) * maths::cos(other_lat * radians_per_degree);
  return 2 * std::sqrt(std::abs(north * north + rings * east * east));
}

}  // namespace landio
