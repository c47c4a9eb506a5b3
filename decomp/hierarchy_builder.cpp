#include "decomp/hierarchy_builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/views.hpp"
#include "decomp/grid_axes.hpp"

namespace landio {
namespace {

enum class Holds { anything, integers, reals };

void check_list(const Array& array, std::int64_t points, Holds holds, const std::string& what) {
  check_points(array, points, what);
  if (array.axes() != 0) fail(ErrorKind::usage, "{} has an axis; give one value per point", what);
  if (points == 0) return;
  if (holds == Holds::integers && !is_integer(array.type())) {
    fail(ErrorKind::usage, "{} must hold 32- or 64-bit integers", what);
  }
  if (holds == Holds::reals && !is_real(stored_type(array.type()))) {
    fail(ErrorKind::usage, "{} must hold real numbers", what);
  }
}

std::vector<double> degrees(const Array& array, std::int64_t points, const std::string& what) {
  check_list(array, points, Holds::reals, what);
  auto values = to_vector<double>(array);
  if (!std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); })) {
    fail(ErrorKind::usage, "{} holds NaN or Inf; give degrees", what);
  }
  return values;
}

// Domain files overshoot by the rounding of whatever made them.
std::vector<double> land_fractions(const Array& array, std::int64_t cells) {
  check_list(array, cells, Holds::reals, "the grid's landfrac");
  auto values = to_vector<double>(array);
  for (double& value : values) {
    if (!std::isgreaterequal(value, -0.01) || !std::islessequal(value, 1.01)) {
      fail(ErrorKind::usage, "the grid's landfrac holds {}; give fractions from 0 to 1", value);
    }
    value = std::clamp(value, 0.0, 1.0);
  }
  return values;
}

std::vector<std::int64_t> ids_from_zero(const Array& given, std::int64_t first, std::int64_t size) {
  auto ids = to_vector<std::int64_t>(given);
  for (std::int64_t& id : ids) {
    if (id < first || id - first >= size) {
      fail(ErrorKind::usage, "cell id {} is outside the grid's {} to {}; check first_index", id,
           first, first + size - 1);
    }
    id -= first;
  }
  return ids;
}

Mesh mesh_of(const Grid& grid, std::int64_t size) {
  const std::int64_t points = grid.mesh_ids.points();
  check_list(grid.mesh_ids, points, Holds::integers, "the grid's mesh_ids");
  const std::int64_t corners = points > 0 ? grid.corner_lat.points() / points : 0;
  if (points > 0 && corners < 3) {
    fail(ErrorKind::usage,
         "mesh_ids needs three or more corners of each point in corner_lat and corner_lon");
  }
  return {corners,
          make_distribution(size, ids_from_zero(grid.mesh_ids, grid.first_index, size)),
          degrees(grid.mesh_lat, points, "the grid's mesh_lat"),
          degrees(grid.mesh_lon, points, "the grid's mesh_lon"),
          degrees(grid.corner_lat, points * corners, "the grid's corner_lat"),
          degrees(grid.corner_lon, points * corners, "the grid's corner_lon")};
}

// Collective. Ranks without a share learn the number of corners here.
void settle_mesh(const Communicator& comm, Mesh& mesh, bool may_be_partial) {
  constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
  std::array extremes{mesh.corners > 0 ? mesh.corners : none, -mesh.corners};
  comm.minimum(extremes);
  if (extremes[0] == none) return;
  mesh.corners = -extremes[1];
  if (extremes[0] != mesh.corners) {
    fail(ErrorKind::usage, "ranks give {} to {} corners a point; give the same number on all",
         extremes[0], mesh.corners);
  }
  if (may_be_partial) return;
  std::vector<std::int64_t> ones;
  comm.together([&] { ones.assign(mesh.lat.size(), 1); });
  const std::int64_t given = number_by_key(comm, *mesh.ids, ones, 1).totals[0];
  if (given == mesh.ids->size) return;
  fail(ErrorKind::usage, "mesh_ids holds {} of the grid's {} points; give all, ocean included",
       given, mesh.ids->size);
}

GridMap map_of(const Grid& grid) {
  GridMap map;
  map.structured = grid.unstructured_size == 0;
  const std::int64_t cells = grid.ids.points();
  check_list(grid.ids, cells, Holds::integers, "the grid's ids");
  auto& lat = map.structured ? map.lat_axis : map.lat;
  auto& lon = map.structured ? map.lon_axis : map.lon;
  lat = degrees(grid.lat, map.structured ? grid.lat.points() : cells, "the grid's lat");
  lon = degrees(grid.lon, map.structured ? grid.lon.points() : cells, "the grid's lon");
  const std::int64_t size =
      map.structured ? std::ssize(lat) * std::ssize(lon) : grid.unstructured_size;
  if (size <= 0) {
    fail(
        ErrorKind::usage,
        "the grid has no points; give every rank the whole lat and lon axes, or unstructured_size");
  }
  auto ids = ids_from_zero(grid.ids, grid.first_index, size);
  for (const std::int64_t id : ids) {
    if (!map.structured) continue;
    map.lat.push_back(lat[id / std::ssize(lon)]);
    map.lon.push_back(lon[id % std::ssize(lon)]);
  }
  if (grid.cell_lat.given()) map.lat = degrees(grid.cell_lat, cells, "the grid's cell_lat");
  if (grid.cell_lon.given()) map.lon = degrees(grid.cell_lon, cells, "the grid's cell_lon");
  map.ids = make_distribution(size, std::move(ids));
  if (grid.area.given()) {
    check_list(grid.area, cells, Holds::reals, "the grid's area");
    map.area = to_vector<double>(grid.area);
  }
  if (grid.landfrac.given()) map.landfrac = land_fractions(grid.landfrac, cells);
  map.mesh = mesh_of(grid, size);
  return map;
}

std::uint64_t hash_of_axis(const std::vector<double>& axis) {
  return hash_of(bytes_of(axis.data(), axis.size()));
}

}  // namespace

void check_points(const Array& array, std::int64_t points, std::string_view what) {
  if (array.points() < 0) {
    fail(ErrorKind::usage, "the length of {} is no multiple of its axes; check their sizes", what);
  }
  if (array.points() != points) {
    fail(ErrorKind::usage, "{} has {} points where {} are needed; check its level and axes", what,
         array.points(), points);
  }
  if (points > std::numeric_limits<LocalIndex>::max()) {
    fail(ErrorKind::usage, "{} has 2^31 points or more on one rank; use more ranks", what);
  }
  if (array.type() < Type::float64 || array.type() > Type::logical32) {
    fail(ErrorKind::usage, "{} has an unknown element type", what);
  }
  if (points > 0 && array.data() == nullptr) {
    fail(ErrorKind::usage, "{} is a null pointer; allocate it first", what);
  }
}

void HierarchyBuilder::set_grid(const Grid& grid) {
  GridMap map = map_of(grid);
  if (const GridMap& known = result_.grid; known.ids) {
    if (known.ids->size == map.ids->size && known.ids->positions == map.ids->positions &&
        known.lat == map.lat && known.lon == map.lon && known.area == map.area &&
        known.landfrac == map.landfrac && known.mesh.corner_lat == map.mesh.corner_lat &&
        known.mesh.corner_lon == map.mesh.corner_lon) {
      return;
    }
    fail(ErrorKind::usage, "set_grid was called with two different grids; call it once");
  }
  LevelMap& cells = result_.levels[Level::gridcell].emplace();
  cells.cell.resize(map.lat.size());
  std::iota(cells.cell.begin(), cells.cell.end(), 0);
  cells.order_in_cell.resize(map.lat.size());
  result_.grid = std::move(map);
}

void HierarchyBuilder::add_level(Level level, const Subgrid& subgrid) {
  if (level <= Level::gridcell || level > Level::pft) {
    fail(ErrorKind::usage, "add_level takes topounit, landunit, column or pft");
  }
  const std::int64_t points = subgrid.parent.points();
  const auto check = [&](const Array& array, Holds holds, std::string_view member) {
    check_list(array, points, holds, fmt::format("the {} level's {}", name_of(level), member));
  };
  check(subgrid.parent, Holds::integers, "parent");
  check(subgrid.weight, Holds::reals, "weight");
  const bool retyped = subgrid.changing_type.given();
  if (retyped && subgrid.type.given()) {
    fail(ErrorKind::usage, "the {} level has both type and changing_type; give one",
         name_of(level));
  }
  const Array& type = retyped ? subgrid.changing_type : subgrid.type;
  if (type.given()) check(type, Holds::integers, retyped ? "changing_type" : "type");
  if (subgrid.active.given()) check(subgrid.active, Holds::anything, "active");
  if (subgrid.weight_in_cell.given()) check(subgrid.weight_in_cell, Holds::reals, "weight_in_cell");

  LevelMap map;
  map.weight = subgrid.weight;
  map.active = subgrid.active;
  map.weight_in_cell = subgrid.weight_in_cell;
  if (type.given()) map.type = to_vector<std::int32_t>(type);
  if (retyped) map.changing_type = type;
  auto parents = to_vector<std::int64_t>(subgrid.parent);
  for (auto& parent : parents) __builtin_sub_overflow(parent, subgrid.first_index, &parent);

  if (const auto& known = result_.levels[level]) {
    if (parents == parents_[level] && known->type == map.type &&
        same_view(known->changing_type.value_or(Array()), map.changing_type.value_or(Array())) &&
        same_view(known->weight, map.weight) && same_view(known->active, map.active) &&
        same_view(known->weight_in_cell, map.weight_in_cell)) {
      return;
    }
    fail(ErrorKind::usage, "the {} level was added twice, differently; add it once",
         name_of(level));
  }
  result_.levels[level] = std::move(map);
  parents_[level] = std::move(parents);
}

std::vector<std::string> HierarchyBuilder::summary() const {
  std::vector<std::string> lines;
  if (const GridMap& grid = result_.grid; grid.ids) {
    lines.push_back(fmt::format("a grid of {} points with axes {:x} and {:x}", grid.ids->size,
                                hash_of_axis(grid.lat_axis), hash_of_axis(grid.lon_axis)));
  }
  for (const Level level : subgrid_levels) {
    if (!result_.has(level)) continue;
    lines.push_back(fmt::format("level {}{}", name_of(level),
                                result_.levels[level]->changing_type ? " with changing_type" : ""));
  }
  return lines;
}

void HierarchyBuilder::link_levels() {
  if (!result_.grid.ids) fail(ErrorKind::usage, "there is no grid; call set_grid before start");
  Level above = Level::gridcell;
  for (const Level level : std::span(subgrid_levels).subspan(1)) {
    if (!result_.has(level)) continue;
    LevelMap& map = *result_.levels[level];
    map.above = above;
    std::vector<LocalIndex> seen(result_.count(Level::gridcell));
    for (const std::int64_t parent : parents_[level]) {
      if (parent < 0 || parent >= result_.count(above)) {
        fail(ErrorKind::usage,
             "{} {} has parent {}, but its rank has {} points of level {} (all counted from 0); "
             "check parent and first_index",
             name_of(level), map.cell.size(), parent, result_.count(above), name_of(above));
      }
      map.parent.push_back(static_cast<LocalIndex>(parent));
      map.cell.push_back(result_.levels[above]->cell[parent]);
      map.order_in_cell.push_back(seen[map.cell.back()]++);
    }
    parents_[level] = {};
    above = level;
  }
}

// An empty rank may leave out an optional array that the others give.
void HierarchyBuilder::settle_optional_arrays(const Communicator& comm) {
  const auto settle = [&](auto& values, Level level, std::string_view member) {
    std::int64_t givers = values ? 1 : 0;
    comm.sum({&givers, 1});
    comm.together([&] {
      if (givers == 0 || values) return;
      if (result_.count(level) > 0) {
        fail(ErrorKind::usage, "only some ranks give the {} level's {}; give it on all",
             name_of(level), member);
      }
      values.emplace();
    });
  };
  settle(result_.grid.area, Level::gridcell, "area");
  settle(result_.grid.landfrac, Level::gridcell, "landfrac");
  for (const Level level : subgrid_levels) {
    if (result_.has(level)) settle(result_.levels[level]->type, level, "type");
  }
}

Hierarchy HierarchyBuilder::build(const Communicator& comm) && {
  comm.together([&] { link_levels(); });
  settle_optional_arrays(comm);
  settle_mesh(comm, result_.grid.mesh, result_.grid.structured);
  find_bands(comm, result_.grid);
  result_.all =
      select_cells(comm, result_, result_.levels[Level::gridcell]->cell, *result_.grid.ids);
  return std::move(result_);
}

}  // namespace landio
