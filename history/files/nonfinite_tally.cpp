#include "history/files/nonfinite_tally.hpp"

#include <algorithm>
#include <limits>

#include "core/calendar.hpp"

namespace landio {

void NonfiniteTally::clear() {
  all_ = 0;
  counts_.assign(plan_.products.size(), 0);
  first_cells_.assign(counts_.size(), std::numeric_limits<std::int64_t>::max());
}

void NonfiniteTally::note(std::size_t field, LocalIndex point) {
  ++all_;
  ++counts_[field];
  if (plan_.settings.over_cells) return;
  const Product& product = plan_.products[field];
  const auto& target = plan_.tape_grid.regridding;
  const std::int64_t id =
      target ? product.space->in_history.where->positions[point] % target->shape.targets
             : plan_.model.hierarchy.grid.ids->positions[plan_.cell_of(product, point)];
  first_cells_[field] = std::min(first_cells_[field], id);
}

std::vector<std::string> NonfiniteTally::report(const Communicator& comm, const Frame& frame) {
  comm.sum({&all_, 1});
  if (all_ == 0) return {};
  comm.sum(counts_);
  comm.minimum(first_cells_);
  std::vector<std::string> lines;
  for (std::size_t f = 0; f < counts_.size(); ++f) {
    if (counts_[f] == 0) continue;
    // Every rank holds all values of a tape of totals.
    const std::int64_t count = counts_[f] / (plan_.settings.over_cells ? comm.size() : 1);
    lines.push_back(fmt::format(
        "field '{}' has {} NaN or Inf value{} in the record of {} that ends {}{}; look for a "
        "model error, or for overflow of a float tape",
        plan_.products[f].variable.name, count, count == 1 ? "" : "s",
        frame.paths[plan_.settings.split ? f : 0],
        to_text(date_at(plan_.model.clock, frame.interval.end)), place_of(first_cells_[f])));
  }
  clear();
  return lines;
}

std::string NonfiniteTally::place_of(std::int64_t id) const {
  const GridMap& grid = plan_.model.hierarchy.grid;
  if (plan_.settings.over_cells) return "";
  if (plan_.tape_grid.regridding) {
    return fmt::format(", first in cell {} (counting from 0 on the target grid)", id);
  }
  return fmt::format(
      ", first in cell {} (counting from 0{})", id,
      grid.structured ? fmt::format("; lat {:g}, lon {:g}", grid.lat_axis[id / grid.row_length()],
                                    grid.lon_axis[id % grid.row_length()])
                      : "");
}

}  // namespace landio
