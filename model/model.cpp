#include "model/model.hpp"

#include <cmath>

#include "core/sphere.hpp"

namespace landio {

void add_up_cells(const Communicator& comm, std::span<const double> landfrac, Model& model) {
  const GridMap& grid = model.hierarchy.grid;
  const auto sum_of = [&](std::span<const double> values) {
    CellSum sum;
    for (std::size_t c = 0; c < values.size(); ++c) sum.add(grid.ids->positions[c], values[c]);
    sum.add_other_ranks(comm);
    return sum;
  };
  if (grid.area) model.area_sum = sum_of(*grid.area);
  model.landfrac_sum = sum_of(landfrac);
}

std::optional<std::string> fault_of_areas(const Model& model) {
  if (!model.area_sum) return std::nullopt;
  if (const std::int64_t wrong = model.area_sum->left_out(); wrong > 0)
    return fmt::format("{} of the cell areas are negative, missing or not finite", wrong);
  const double steradians = model.area_sum->plain() / (earth_radius_km * earth_radius_km);
  const double earths = steradians / (4 * std::numbers::pi);
  const auto cells = static_cast<double>(model.catalogue.sizes[Level::gridcell].value_or(0));
  constexpr double roughly_one = 1.1;  // Areas from the cosine of a coarse grid's centres are high.
  if (earths == 0 || earths > roughly_one)
    return fmt::format("the cell areas add up to {:.2g} times the Earth's surface", earths);
  if (std::abs(steradians - cells) > 1e-6 * cells) return std::nullopt;
  return "the cell areas are the placeholder 1 square radian";
}

std::optional<Schedule> restart_schedule(const Model& model, std::int64_t first_step) {
  const auto& [kind, period] = model.settings.restart;
  if (kind == RestartSchedule::Kind::every) return Schedule(period, model.clock, first_step);
  if (kind == RestartSchedule::Kind::calendar) return Schedule(period, model.clock);
  return std::nullopt;
}

Dataset start_dataset(const Model& model, const Selection& selection, std::string_view title) {
  Dataset dataset;
  Attributes& attributes = dataset.schema.attributes();
  attributes.set_text("title", title);
  attributes.set_text("case", model.settings.caseid);
  for (const Attribute& attribute : model.attributes) attributes.set(attribute);
  for (const Level level : subgrid_levels) {
    if (!selection[level]) continue;
    dataset.schema.define(
        Dimension{std::string(format_word(level)), selection[level]->where->size});
  }
  for (const AxisInfo& axis : model.catalogue.axes)
    dataset.schema.define(Dimension{axis.name, axis.size});
  return dataset;
}

}  // namespace landio
