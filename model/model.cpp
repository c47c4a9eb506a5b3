#include "model/model.hpp"

#include <algorithm>

namespace landio {

std::int64_t axis_size(const Catalogue& catalogue, const std::string& name) {
  return std::ranges::find(catalogue.axes, name, &AxisInfo::name)->size;
}

std::int64_t planes_of(const Catalogue& catalogue, const FieldInfo& info) {
  std::int64_t planes = 1;
  for (const auto& name : info.axes) planes *= axis_size(catalogue, name);
  return planes;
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
