#pragma once

#include <optional>
#include <vector>

#include "config/settings.hpp"
#include "config/sites.hpp"
#include "core/value_type.hpp"
#include "decomp/hierarchy.hpp"
#include "history/plan/regridding.hpp"

namespace landio {

/// The cells that a tape covers. A run finds them together; a tool estimates them.
struct TapeCells {
  std::optional<Selection> subset{};  ///< Nothing for the whole grid.
  std::vector<Site> sites{};
  std::vector<double> distances_km{};  ///< From each site to its cell's centre.
  std::optional<Regridding> regridding{};

  [[nodiscard]] const Selection& selection(const Hierarchy& hierarchy) const {
    return subset ? *subset : hierarchy.all;
  }
};

/// Those cells, and the map or list on which the tape shows them.
struct TapeGrid : TapeCells {
  enum class Shape { lat_lon, unstructured, sites };

  /// Throws a usage error for a grid that has one meridian twice.
  TapeGrid(TapeCells covered, const Hierarchy& hierarchy, const Settings& run,
           const TapeSettings& tape);

  Conventions conventions;
  Shape shape;
  DistributionPtr map;         ///< Where each selected cell lies on the map, or in the list.
  std::vector<Band> lat_axis;  ///< For lat_lon.
  std::vector<Band> lon_axis;  ///< Rising in a region, even across the date line.
  bool has_edges;              ///< Whether files show those of the axes.
  ValueType precision;         ///< Of the tape's values.
  ValueType coordinate_type;
};

/// The key that chooses a tape's cells or its grid.
const char* cells_key(const TapeSettings& tape);

bool in_region(const Region& region, double lat, double lon);
/// Throws a config error unless the region has some land cells.
void check_has_cells(const Region& region, std::int64_t cells);

}  // namespace landio
