#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/levels.hpp"
#include "decomp/distribution.hpp"

namespace landio {

/// The index of a point on one rank. Positions in files have 64 bits.
using LocalIndex = std::int32_t;

/// A row or column of a rectangular grid.
struct Band {
  double centre;
  std::array<double, 2> edges;  ///< In the direction of its axis.

  [[nodiscard]] double width() const { return std::abs(edges[1] - edges[0]); }
  /// Whether it begins where the other ends, but for rounding.
  [[nodiscard]] bool adjoins(const Band& before) const {
    return std::abs(edges[0] - before.edges[1]) < 0.01 * width();
  }
};

/// This rank's share of all points of an unstructured grid, whoever owns them.
struct Mesh {
  std::int64_t corners = 0;  ///< Of each point. 0 if the host gave no mesh.
  DistributionPtr ids{};
  std::vector<double> lat{};
  std::vector<double> lon{};
  std::vector<double> corner_lat{};  ///< As [point][corner].
  std::vector<double> corner_lon{};
};

struct GridMap {
  bool structured = true;
  std::vector<double> lat_axis;  ///< Structured grids only.
  std::vector<double> lon_axis;
  /// The same with their edges, and longitudes that do not jump. Empty if an axis has no order.
  std::vector<Band> rows;
  std::vector<Band> columns;
  DistributionPtr ids;      ///< The owned cells among all grid points, ocean included.
  std::vector<double> lat;  ///< Per owned cell.
  std::vector<double> lon;
  std::optional<std::vector<double>> area;
  std::optional<std::vector<double>> landfrac;  ///< From 0 to 1.
  Mesh mesh;

  /// The length of a row; an unstructured grid is one row.
  [[nodiscard]] std::int64_t row_length() const {
    return structured ? std::ssize(lon_axis) : ids->size;
  }
};

/// One level's points on this rank, in the host's memory order.
struct LevelMap {
  Level above = Level::gridcell;
  std::vector<LocalIndex> parent;
  std::vector<LocalIndex> cell;
  std::vector<LocalIndex> order_in_cell;
  std::optional<std::vector<std::int32_t>> type;
  std::optional<Array> changing_type;  ///< If the host retypes points. Weights has their types.
  Array weight;
  Array active;
  Array weight_in_cell;
};

/// The points of one level that a file holds, of those on this rank.
struct Points {
  std::vector<LocalIndex> members;   ///< A point recurs if its cell was selected twice.
  std::vector<LocalIndex> slots;     ///< Which of the selected cells each member is in.
  std::vector<std::int64_t> starts;  ///< Per selected cell, the position of its first point.
  DistributionPtr where;             ///< Per member.
};

/// Some cells, and all points in them. Absent levels are empty.
using Selection = PerLevel<std::optional<Points>>;

/// A rank's view of the grid and subgrid. Plain data, so that tools can describe files without
/// MPI, as a rank that owns nothing.
struct Hierarchy {
  GridMap grid;
  PerLevel<std::optional<LevelMap>> levels;
  Selection all;  ///< Every point, with members in memory order.

  [[nodiscard]] bool has(Level level) const {
    return level != Level::global && levels[level].has_value();
  }
  [[nodiscard]] LocalIndex count(Level level) const {
    return static_cast<LocalIndex>(levels[level]->cell.size());
  }
  /// The point of `upper` that holds `point`. `upper` is present, and is `level` or above it.
  [[nodiscard]] LocalIndex ancestor(Level level, LocalIndex point, Level upper) const {
    if (upper == Level::gridcell) return levels[level]->cell[point];
    for (; level != upper; level = levels[level]->above) point = levels[level]->parent[point];
    return point;
  }
  [[nodiscard]] std::int64_t cell_id(Level level, LocalIndex point) const {
    return grid.ids->positions[levels[level]->cell[point]];
  }
};

/// Collective. Lays out `cells`, and the points in them, in the order of their `keys`.
Selection select_cells(const Communicator& comm, const Hierarchy& hierarchy,
                       std::span<const LocalIndex> cells, const Distribution& keys);

}  // namespace landio
