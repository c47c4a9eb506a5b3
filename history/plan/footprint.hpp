#pragma once

#include <optional>
#include <vector>

#include "config/settings.hpp"
#include "config/sites.hpp"
#include "core/findings.hpp"
#include "decomp/hierarchy.hpp"

namespace landio {

/// The cells that a tape covers, and the map or list on which it shows them. Plain data.
struct Footprint {
  enum class Shape { lat_lon, unstructured, sites };

  Shape shape = Shape::lat_lon;
  std::optional<Selection> subset{};  ///< Nothing for the whole grid.
  DistributionPtr map{};              ///< Where each selected cell lies on the map, or in the list.
  std::vector<double> lat_axis{};     ///< For lat_lon.
  std::vector<double> lon_axis{};
  std::vector<Site> sites{};
  std::vector<double> distances_km{};  ///< From each site to its cell's centre.

  [[nodiscard]] const Selection& selection(const Hierarchy& hierarchy) const {
    return subset ? *subset : hierarchy.all;
  }
};

/// The rows and columns of a structured grid whose centres lie in a box.
struct RegionWindow {
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> columns;  ///< West to east.
  std::vector<double> lat_axis;
  std::vector<double> lon_axis;  ///< Rising, even across the date line or the prime meridian.
};

bool in_region(const Region& region, double lat, double lon);
RegionWindow window_of(const Region& region, const GridMap& grid);

Footprint whole_footprint(const GridMap& grid);

/// Collective. The footprint that the tape's settings ask for. An unreadable site list or an
/// empty region is an error in `findings`, and sites far from land are a warning.
Footprint make_footprint(const Communicator& comm, const Hierarchy& hierarchy,
                         const TapeSettings& settings, Findings& findings);

}  // namespace landio
