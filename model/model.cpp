#include "model/model.hpp"

namespace landio {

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
