#include "history/files/frame.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "history/files/headers.hpp"
#include "history/files/time_axis.hpp"
#include "model/subgrid_variables.hpp"

namespace landio {
namespace {

void add_axes(Dataset& dataset, const TapePlan& plan) {
  const ValueType type = plan.tape_grid.coordinate_type;
  std::vector<AxisInfo> axes = plan.model.catalogue.axes;
  std::ranges::copy_if(plan.formulas->axes, std::back_inserter(axes), [&](const AxisInfo& range) {
    return dataset.schema.find_dimension(range.name) != nullptr;
  });
  for (const AxisInfo& axis : axes) {
    if (axis.coordinates.empty()) continue;
    const bool has_bounds = !axis.bounds.empty() && plan.settings.conventions.has_cf_extras;
    const std::string bounds = has_bounds ? axis.name + "_bounds" : "";
    Attributes attributes = described(axis.long_name, axis.units);
    attributes.set_text("positive", axis.positive);
    attributes.set_text("axis", axis.positive.empty() ? "" : "Z");
    attributes.set_text("bounds", bounds);
    dataset.add_reals({axis.name, type, {axis.name}, std::move(attributes)}, axis.coordinates);
    if (bounds.empty()) continue;
    dataset.schema.define(Dimension{"layer_edge", 2});
    dataset.add_reals({bounds, type, {axis.name, "layer_edge"}}, in_pairs(axis.bounds));
  }
}

// Fields may share a coordinate, if they define it alike.
void add_defined_coordinates(Dataset& dataset, const TapePlan& plan, bool begins_file) {
  std::map<std::string, const std::pair<Variable, std::string>*> added;
  for (const Product& product : plan.products) {
    const auto refuse_unless = [&](bool is_alike, const std::string& name) {
      if (is_alike) return;
      fail(ErrorKind::config,
           "{0} has a coordinate {1}, and tape {2} has another thing of that name; rename it",
           product.variable.name, name, plan.name);
    };
    for (const Dimension& dimension : product.own_dimensions) {
      const Dimension* known = dataset.schema.find_dimension(dimension.name);
      refuse_unless(known == nullptr || *known == dimension, dimension.name);
      dataset.schema.define(dimension);
    }
    for (const auto& own : product.own_variables) {
      const std::string& name = own.first.name;
      const auto [first, is_new] = added.emplace(name, &own);
      refuse_unless(is_new ? !dataset.schema.find_variable(name) : *first->second == own, name);
      if (is_new && begins_file) dataset.add_whole(own.first, own.second);
    }
  }
}

// A frame without values gives only the header.
void add_products(Dataset& dataset, const TapePlan& plan, std::span<const Product> products,
                  const TapeSums& sums, bool first_file, const OnNonfinite& on_nonfinite) {
  for (std::size_t p = 0; p < products.size(); ++p) {
    const Product& product = products[p];
    const ValueType type = product.variable.type;
    if (product.is_in_first_file_only && !first_file) continue;
    if (sums.empty()) {
      dataset.define(product.variable);
      continue;
    }
    Finishing finishing{type, product.keepbits};
    if (on_nonfinite) finishing.on_nonfinite = std::bind_front(on_nonfinite, p);
    dataset.add(product.variable, product.space->in_history.where,
                [&sums, p, finishing](std::int64_t plane, const PointList& list, void* packed) {
                  finishing.pack(sums[p], plane, list, packed);
                });
    dataset.bindings.back().packs_many_planes = true;
    dataset.bindings.back().zero_holes =
        plan.settings.conventions.zero_masks && !is_real(type) && product.space == &plan.map;
  }
}

}  // namespace

Dataset describe_frame(const TapePlan& plan, const Frame& frame, std::int64_t wall_clock,
                       const OnNonfinite& on_nonfinite) {
  const Model& model = plan.model;
  const Naming naming{Naming::File::history, plan.settings.conventions.few_subgrid_variables,
                      model.settings.vars_1dwt_w_time, plan.settings.conventions.has_cf_extras};
  Dataset dataset = start_dataset(model, plan.selection(), "Land model history");
  for (const Space* space : plan.shown) {
    const auto& dimensions = space->in_history.dimensions;
    std::for_each(dimensions.rbegin(), dimensions.rend(),
                  [&](const Dimension& dimension) { dataset.schema.define(dimension); });
  }
  for (const Product& product : plan.products) {
    for (const Dimension& axis : product.axes) dataset.schema.define(axis);
  }
  const bool begins_file = frame.index == 0;
  if (begins_file) {
    add_global_attributes(dataset.schema.attributes(), plan, wall_clock);
    add_axes(dataset, plan);
    add_products(dataset, plan, plan.constants, frame.constants, frame.first_file, {});
    for (const Space* space : plan.shown) space->add_coordinates(dataset);
  }
  if (frame.weights) {
    if (begins_file) add_subgrid_structure(dataset, model.hierarchy, plan.selection(), naming);
    add_subgrid_weights(dataset, model.hierarchy, plan.selection(), *frame.weights, naming);
  }
  if (begins_file && !plan.settings.keepbits.empty()) {
    dataset.add_scalar(quantization_variable, '\0',
                       {{"long_name", "method of rounding"},
                        {"algorithm", "bitround"},
                        {"implementation", "landio version " LANDIO_VERSION}});
  }
  if (plan.settings.diurnal) add_hours(dataset, plan, begins_file);
  define_times(dataset, plan, frame.interval);
  std::ranges::move(times_of(plan, frame.interval, wall_clock),
                    std::back_inserter(dataset.bindings));
  add_defined_coordinates(dataset, plan, begins_file);
  add_products(dataset, plan, plan.products, frame.sums, frame.first_file, on_nonfinite);
  if (plan.settings.fill_value) dataset.change_fill_value(*plan.settings.fill_value);
  return dataset;
}

bool goes_without(const TapePlan& plan, const Schema& file, const std::string& variable) {
  const auto is_it = [&](const Product& weight) { return weight.variable.name == variable; };
  return std::ranges::any_of(plan.weights(), is_it) && file.find_variable(variable) == nullptr;
}

// A file has its field, and all else that runs over no axis or level which the field lacks.
std::vector<std::vector<int>> variables_by_series(const TapePlan& plan, const Schema& all) {
  const std::vector<Variable>& variables = all.variables();
  std::set<std::string> optional;
  for (const AxisInfo& axis : plan.model.catalogue.axes) optional.insert(axis.name);
  for (const Level level : subgrid_levels) optional.emplace(format_word(level));
  if (const Space& types = *plan.shown.back(); types.by_type)
    optional.insert(types.in_checkpoint.dimensions.front().name);
  std::vector<bool> is_field(variables.size());  // Or one of its own coordinates.
  for (const Product& product : plan.fields()) {
    is_field[all.variable_id(product.variable.name)] = true;
    for (const auto& own : product.own_variables) is_field[all.variable_id(own.first.name)] = true;
    for (const Dimension& axis : product.axes) optional.insert(axis.name);
  }
  std::map<std::vector<std::string>, std::vector<int>> companions;  // By a field's dimensions.
  std::vector<std::vector<int>> lists;
  for (const Product& product : plan.fields()) {
    const std::vector<std::string>& own = product.variable.dimensions;
    const auto fits = [&](const std::string& name) {
      return !optional.contains(name) || std::ranges::count(own, name) > 0;
    };
    const auto [found, is_new] = companions.try_emplace(own);
    for (int id = 0; is_new && id < std::ssize(variables); ++id) {
      if (!is_field[id] && std::ranges::all_of(variables[id].dimensions, fits))
        found->second.push_back(id);
    }
    std::vector<int>& ids = lists.emplace_back(found->second);
    for (const auto& coordinate : product.own_variables)
      ids.push_back(all.variable_id(coordinate.first.name));
    ids.push_back(all.variable_id(product.variable.name));
  }
  return lists;
}

}  // namespace landio
