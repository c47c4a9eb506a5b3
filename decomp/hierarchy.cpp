#include "decomp/hierarchy.hpp"

namespace landio {

Selection select_cells(const Communicator& comm, const Hierarchy& hierarchy,
                       std::span<const LocalIndex> cells, const Distribution& keys) {
  // Each cell's slots form a linked list, which is nearly always of length 0 or 1.
  std::vector<LocalIndex> first_slot(hierarchy.count(Level::gridcell), -1);
  std::vector<LocalIndex> next_slot(cells.size());
  for (auto slot = static_cast<LocalIndex>(cells.size()); slot-- > 0;) {
    next_slot[slot] = first_slot[cells[slot]];
    first_slot[cells[slot]] = slot;
  }

  constexpr std::size_t columns = subgrid_levels.size();
  const auto entry = [](std::size_t slot, Level level) {
    return slot * columns + static_cast<std::size_t>(level);
  };
  Selection selection;
  std::vector<std::int64_t> counts(cells.size() * columns);
  for (const Level level : subgrid_levels) {
    if (!hierarchy.has(level)) continue;
    Points& points = selection[level].emplace();
    const auto& cell_of = hierarchy.levels[level]->cell;
    for (LocalIndex point = 0; point < hierarchy.count(level); ++point) {
      for (LocalIndex slot = first_slot[cell_of[point]]; slot >= 0; slot = next_slot[slot]) {
        points.members.push_back(point);
        points.slots.push_back(slot);
        ++counts[entry(slot, level)];
      }
    }
  }

  const Numbering numbering = number_by_key(comm, keys, counts, columns);
  for (const Level level : subgrid_levels) {
    if (!hierarchy.has(level)) continue;
    Points& points = *selection[level];
    for (std::size_t slot = 0; slot < cells.size(); ++slot) {
      points.starts.push_back(numbering.starts[entry(slot, level)]);
    }
    const auto& order = hierarchy.levels[level]->order_in_cell;
    std::vector<std::int64_t> positions(points.members.size());
    for (std::size_t m = 0; m < positions.size(); ++m) {
      positions[m] = points.starts[points.slots[m]] + order[points.members[m]];
    }
    points.where = make_distribution(numbering.totals[entry(0, level)], std::move(positions));
  }
  return selection;
}

}  // namespace landio
