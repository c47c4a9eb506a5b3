#include "decomp/weights.hpp"

#include <cstring>

#include "core/errors.hpp"
#include "core/views.hpp"

namespace landio {

Weights::Weights(const Hierarchy& hierarchy, bool keep_inactive) : keeps_inactive(keep_inactive) {
  for (const Level level : subgrid_levels) {
    if (!hierarchy.has(level)) continue;
    const bool whole = level == Level::gridcell;
    active[level].resize(hierarchy.count(level), whole ? 1 : 0);
    in_parent[level].resize(hierarchy.count(level), whole ? 1 : 0);
    in_cell[level] = in_parent[level];
    if (const LevelMap& map = *hierarchy.levels[level]; map.changing_type && map.type)
      changing_type[level] = *map.type;
  }
}

void Weights::refresh(const Hierarchy& hierarchy) {
  bool changed = false;
  const auto store = [&](auto& kept, auto value) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): NaN must equal itself.
    if (std::memcmp(&kept, &value, sizeof(value)) == 0) return;
    kept = value;
    changed = true;
  };
  for (const Level level : std::span(subgrid_levels).subspan(1)) {
    if (!hierarchy.has(level)) continue;
    const LevelMap& map = *hierarchy.levels[level];
    const Values<bool> flags(map.active);
    const Values<double> own(map.weight);
    const Values<double> given(map.weight_in_cell);
    const std::span parent_active(active[map.above]);
    const std::span parent_in_cell(in_cell[map.above]);
    const std::span is_active(active[level]);
    const std::span of_parent(in_parent[level]);
    const std::span of_cell(in_cell[level]);
    for (std::size_t p = 0; p < map.parent.size(); ++p) {
      const auto point = static_cast<std::int64_t>(p);
      const bool on = parent_active[map.parent[p]] != 0 && (!map.active.given() || flags[point]);
      double weight = 0;
      double total = 0;
      if (on || keeps_inactive) {
        weight = own[point];
        total = map.weight_in_cell.given() ? given[point] : weight * parent_in_cell[map.parent[p]];
      }
      store(is_active[p], static_cast<std::uint8_t>(on));
      store(of_parent[p], weight);
      store(of_cell[p], total);
    }
    if (!map.changing_type) continue;
    const Values<std::int32_t> type(*map.changing_type);
    for (std::int64_t p = 0; p < std::ssize(changing_type[level]); ++p)
      store(changing_type[level][p], type[p]);
  }
  if (changed) ++version;
}

void Weights::check(const Hierarchy& hierarchy) const {
  constexpr double most = 1 + 1e-6;
  for (const Level level : std::span(subgrid_levels).subspan(1)) {
    if (!hierarchy.has(level)) continue;
    std::vector<double> sums(hierarchy.count(Level::gridcell));
    for (LocalIndex point = 0; point < hierarchy.count(level); ++point) {
      if (active[level][point] == 0) continue;
      double& sum = sums[hierarchy.levels[level]->cell[point]];
      sum += in_cell[level][point];
      if (in_parent[level][point] >= 0 && in_cell[level][point] >= 0 && sum <= most) continue;
      fail(ErrorKind::usage,
           "the active {} weights of cell {} (counting from 0) reach a sum of {} with a weight of "
           "{}; weights must be at least 0 and sum to at most 1",
           name_of(level), hierarchy.cell_id(level, point), sum, in_parent[level][point]);
    }
  }
}

double Weights::share(const Hierarchy& hierarchy, Level level, LocalIndex point,
                      Level upper) const {
  if (upper == Level::gridcell) return in_cell[level][point];
  if (level == upper) return 1;
  const LevelMap& map = *hierarchy.levels[level];
  return in_parent[level][point] * share(hierarchy, map.above, map.parent[point], upper);
}

}  // namespace landio
