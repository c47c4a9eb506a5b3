#include "history/sample/land_fraction.hpp"

#include <algorithm>

namespace landio {

std::vector<double> land_fractions(const HistoryContext& context) {
  const Hierarchy& hierarchy = context.model.hierarchy;
  if (hierarchy.grid.landfrac) return *hierarchy.grid.landfrac;
  const auto& constants = context.model.catalogue.constants;
  const auto found = std::ranges::find_if(constants, [](const FieldInfo& info) {
    return info.name == "landfrac" && info.level == Level::gridcell && info.axes.empty() &&
           is_real(info.type);
  });
  Sums taken(Reduction::Kind::instant, hierarchy.count(Level::gridcell), 1);
  std::ranges::fill(taken.value, 1);
  if (found != constants.end()) {
    copy_samples(context.constants[found - constants.begin()],
                 hierarchy.all[Level::gridcell]->members, taken);
    std::ranges::replace(taken.value, missing, 0);
  }
  return std::move(taken.value);
}

}  // namespace landio
