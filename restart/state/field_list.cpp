#include "restart/state/field_list.hpp"

#include "config/catalogue/catalogue_file.hpp"
#include "core/files.hpp"
#include "model/case_files.hpp"

namespace landio {

void write_field_list(const Model& model, std::span<const State> states,
                      std::span<const AxisInfo> restart_axes) {
  Catalogue catalogue = model.catalogue;
  catalogue.axes.insert(catalogue.axes.end(), restart_axes.begin(), restart_axes.end());
  const Hierarchy& hierarchy = model.hierarchy;
  for (const Level level : subgrid_levels) {
    const auto& map = hierarchy.levels[level];
    catalogue.typed[level] = map && map->type;
  }
  catalogue.has_area = hierarchy.grid.area.has_value();
  for (const Attribute& attribute : model.attributes) {
    catalogue.attribute_bytes[attribute.name] = std::ssize(attribute.bytes);
  }
  catalogue.states.clear();
  for (const State& state : states) {
    catalogue.states.push_back(state.info);
    if (!state.items.empty()) catalogue.states.back().items = state.item_places->size;
  }
  replace_text(CaseFiles(model.settings).field_list(), catalogue_to_yaml(catalogue));
}

}  // namespace landio
