#include "bench/subgrid.hpp"

#include <span>

#include "decomp/layout.hpp"

namespace landio::bench {
namespace {

constexpr int segments_per_rank = 20;
constexpr int first_urban_landunit = 7;

struct LandunitKind {
  int type = 0;
  int columns = 0;
  int pfts_per_column = 0;
  int tenths = 0;  ///< Of the cells that have one.

  [[nodiscard]] bool is_in(std::int64_t cell) const { return (cell * 7 + type) % 10 < tenths; }
};

std::vector<LandunitKind> kinds_of(Depth depth) {
  if (depth == Depth::thin) return {{soil_landunit, 1, 2, 10}, {5, 1, 1, 3}, {6, 1, 1, 3}};
  return {{soil_landunit, 1, 17, 10}, {7, 5, 1, 10}, {8, 5, 1, 10}, {9, 5, 1, 10}, {5, 1, 1, 3}};
}

// In [0, 1), and the same in every layout.
double chance_of(std::int64_t key) {
  return static_cast<double>((static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15U) >> 40U) *
         0x1p-24;
}

// Where each of the rising `cells` begins in a file. Sets the levels' totals on the way.
std::vector<PerLevel<std::int64_t>> file_starts(Hierarchy& hierarchy,
                                                std::span<const LandunitKind> kinds,
                                                std::span<const std::int64_t> cells) {
  std::vector<PerLevel<std::int64_t>> starts;
  for (std::int64_t cell = 0; cell < hierarchy[Level::gridcell].total; ++cell) {
    if (starts.size() < cells.size() && cells[starts.size()] == cell) {
      PerLevel<std::int64_t>& start = starts.emplace_back();
      for (const Level level : subgrid_levels) start[level] = hierarchy[level].total;
    }
    ++hierarchy[Level::topounit].total;
    for (const LandunitKind& kind : kinds) {
      if (!kind.is_in(cell)) continue;
      ++hierarchy[Level::landunit].total;
      hierarchy[Level::column].total += kind.columns;
      hierarchy[Level::pft].total += std::int64_t{kind.columns} * kind.pfts_per_column;
    }
  }
  return starts;
}

void add_children(Hierarchy& hierarchy, std::span<const LandunitKind> kinds,
                  std::span<const std::int64_t> cells) {
  std::vector<PerLevel<std::int64_t>> next_key = file_starts(hierarchy, kinds, cells);
  const auto add = [&](Level level, int parent, int cell, int type, int code) {
    Points& points = hierarchy[level];
    points.key.push_back(next_key[cell][level]++);
    points.parent.push_back(parent);
    points.cell.push_back(cell);
    points.type.push_back(type);
    points.code.push_back(code);
    if (level >= Level::landunit) {
      points.landunit.push_back(static_cast<int>(hierarchy[Level::landunit].size()) - 1);
    }
    points.active.push_back(1);
    return static_cast<int>(points.size()) - 1;
  };
  const auto count = static_cast<int>(cells.size());
  for (int cell = 0; cell < count; ++cell) add(Level::topounit, cell, cell, 0, 0);
  for (const LandunitKind& kind : kinds) {
    for (int cell = 0; cell < count; ++cell) {
      if (!kind.is_in(cells[cell])) continue;
      const int landunit = add(Level::landunit, cell, cell, kind.type, kind.type);
      for (int c = 0; c < kind.columns; ++c) {
        const int code = kind.columns == 1 ? kind.type : 10 * kind.type + c + 1;
        const int column = add(Level::column, landunit, cell, kind.type, code);
        for (int p = 0; p < kind.pfts_per_column; ++p) add(Level::pft, column, cell, kind.type, p);
      }
    }
  }
}

// Shares each parent unevenly among its active children.
void set_weights(Hierarchy& hierarchy) {
  for (std::size_t level = 1; level < subgrid_levels.size(); ++level) {
    const Points& above = hierarchy.items[level - 1];
    Points& points = hierarchy.items[level];
    points.weight.resize(points.key.size());
    points.weight_in_cell.resize(points.key.size());
    std::vector<double> sum(above.key.size());
    for (std::int64_t p = 0; p < points.size(); ++p) {
      points.weight[p] = points.active[p] != 0 ? 1 + chance_of(points.key[p]) : 0;
      sum[points.parent[p]] += points.weight[p];
    }
    for (std::int64_t p = 0; p < points.size(); ++p) {
      if (points.active[p] != 0) points.weight[p] /= sum[points.parent[p]];
      points.weight_in_cell[p] = points.weight[p] * above.weight_in_cell[points.parent[p]];
    }
  }
}

}  // namespace

Hierarchy make_hierarchy(const Land& land, Depth depth, const Communicator& comm) {
  const std::vector<std::int64_t> cells = round_robin_cells(
      std::ssize(land.ids), {.ranks = comm.size()}, segments_per_rank, comm.rank());
  Hierarchy hierarchy;
  Points& top = hierarchy[Level::gridcell];
  top.total = std::ssize(land.ids);
  for (const std::int64_t cell : cells) top.key.push_back(land.ids[cell]);
  top.type.assign(cells.size(), 0);
  top.weight_in_cell.assign(cells.size(), 1);
  if (depth != Depth::cells_only) add_children(hierarchy, kinds_of(depth), cells);
  set_weights(hierarchy);
  return hierarchy;
}

void deactivate_most(Hierarchy& hierarchy) {
  // 1 soil + 0.3 lake + 15 * 0.022 urban columns; 1 + 16 * 0.1 soil pfts and the others' 0.63.
  constexpr double town_chance = 0.022;
  constexpr double vegetation_chance = 0.1;
  Points& landunits = hierarchy[Level::landunit];
  Points& columns = hierarchy[Level::column];
  Points& pfts = hierarchy[Level::pft];
  for (std::int64_t l = 0; l < landunits.size(); ++l) {
    if (landunits.type[l] >= first_urban_landunit && chance_of(landunits.key[l]) >= town_chance) {
      landunits.active[l] = 0;
    }
  }
  for (std::int64_t c = 0; c < columns.size(); ++c) {
    columns.active[c] = landunits.active[columns.parent[c]];
  }
  for (std::int64_t p = 0; p < pfts.size(); ++p) {
    const bool first = p == 0 || pfts.parent[p - 1] != pfts.parent[p];
    const bool grows = first || chance_of(pfts.key[p]) < vegetation_chance;
    pfts.active[p] = grows ? columns.active[pfts.parent[p]] : 0;
  }
  set_weights(hierarchy);
}

}  // namespace landio::bench
