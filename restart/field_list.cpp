#include "restart/field_list.hpp"

#include "config/catalogue_file.hpp"
#include "core/files.hpp"
#include "restart/case_files.hpp"

namespace landio {

void write_field_list(const Model& model, std::span<const State> states) {
  Catalogue catalogue = model.catalogue;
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
