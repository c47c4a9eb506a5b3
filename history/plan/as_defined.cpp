#include "history/plan/as_defined.hpp"

#include <algorithm>
#include <functional>

#include "core/errors.hpp"
#include "model/given_attributes.hpp"

namespace landio {
namespace {

// Makes the coordinates of one product, whose names get the `suffix`. On a split tape no other file
// has them.
class CoordinateMaker {
 public:
  CoordinateMaker(const TapePlan& plan, Product& product, std::string suffix)
      : product_(product), suffix_(std::move(suffix)), is_split_(plan.settings.split) {}

  void add_scalar(const ScalarCoordinate& scalar) {
    list_as_coordinate(product_.variable.attributes, scalar.name + suffix_);
    if (scalar.value.type == ValueType::text)
      return add_texts(scalar.name, {}, {scalar.value.text}, {}, scalar.attributes);
    add_numbers(scalar.name, {}, scalar.value.numbers, scalar.bounds, {}, scalar.attributes);
  }

  void rename(const AxisInfo& axis, const AxisNaming& naming) {
    const std::string dimension = rename(axis.name, axis.size, naming);
    if (axis.coordinates.empty()) return;
    Attributes attributes = described(axis.long_name, axis.units);
    attributes.set_text("positive", axis.positive);
    add_numbers(naming.name, {dimension}, axis.coordinates, in_pairs(axis.bounds),
                std::move(attributes), naming.attributes);
  }

  void rename(const Space& types, const AxisNaming& naming) {
    const std::string old = types.in_checkpoint.dimensions.front().name;
    const std::string labels = naming.labels.empty() ? naming.name + "_name" : naming.labels;
    list_as_coordinate(product_.variable.attributes, labels + suffix_);
    add_texts(labels, {rename(old, types.types, naming)}, types.labels, described(naming.name),
              naming.attributes);
  }

 private:
  [[nodiscard]] std::string own(const std::string& name) const {
    return is_split_ ? name_in_part(name, product_.variable.name) : name + suffix_;
  }

  std::string add_dimension(const std::string& name, std::int64_t length) {
    return product_.own_dimensions.emplace_back(Dimension{own(name), length}).name;
  }

  std::string rename(const std::string& old, std::int64_t length, const AxisNaming& naming) {
    std::string dimension = add_dimension(naming.name, length);
    std::ranges::replace(product_.variable.dimensions, old, dimension);
    return dimension;
  }

  void add_numbers(const std::string& name, std::vector<std::string> dimensions,
                   const std::vector<double>& values, const std::vector<double>& bounds,
                   Attributes attributes, const GivenAttributes& given) {
    if (name == "height" || name == "depth") {  // CF's own words, which say which way they run.
      attributes.set_text("standard_name", name);
      attributes.set_text("long_name", name);
      attributes.set_text("positive", name == "height" ? "up" : "down");
    }
    if (attributes.find("long_name") == nullptr) attributes.set_text("long_name", name);
    if (!bounds.empty()) attributes.set_text("bounds", name + "_bnds" + suffix_);
    set_given(attributes, given);
    if (attributes.find("positive") != nullptr && attributes.find("axis") == nullptr)
      attributes.set_text("axis", "Z");
    product_.own_variables.push_back(
        {{own(name), ValueType::float64, dimensions, std::move(attributes)},
         bytes_of(values.data(), values.size())});
    if (bounds.empty()) return;
    dimensions.push_back(product_.own_dimensions.emplace_back(Dimension{"layer_edge", 2}).name);
    product_.own_variables.push_back({{own(name + "_bnds"), ValueType::float64, dimensions},
                                      bytes_of(bounds.data(), bounds.size())});
  }

  void add_texts(const std::string& name, std::vector<std::string> dimensions,
                 const std::vector<std::string>& texts, Attributes attributes,
                 const GivenAttributes& given) {
    const std::int64_t width = width_of(texts);
    dimensions.push_back(add_dimension(name + "_length", width));
    if (attributes.find("long_name") == nullptr) attributes.set_text("long_name", name);
    attributes.set_text("_Encoding", "utf-8");
    set_given(attributes, given);
    product_.own_variables.push_back(
        {{own(name), ValueType::text, std::move(dimensions), std::move(attributes)},
         in_rows(texts, width)});
  }

  Product& product_;
  std::string suffix_;
  bool is_split_;
};

Product with_coordinates(const TapePlan& plan, const Definition& definition, Product product,
                         const std::string& suffix) {
  CoordinateMaker maker(plan, product, suffix);
  if (const auto& naming = definition.axis) {
    if (product.field.axes.size() == 1) {
      maker.rename(plan.axis(product.field.axes.front()), *naming);
    } else if (product.field.axes.empty() && product.sampled->by_type) {
      maker.rename(*product.sampled, *naming);
    } else {
      fail(ErrorKind::config,
           "{}: on tape {} it has no single axis to name {}; remove its key axis, or put it on a "
           "tape with hist_by_type",
           definition.where, plan.name, naming->name);
    }
  }
  for (const ScalarCoordinate& scalar : definition.scalars) maker.add_scalar(scalar);
  return product;
}

// Whether they use one name for different coordinates.
bool clash(const Product& one, const Product& other) {
  for (const auto& own : one.own_variables) {
    for (const auto& others : other.own_variables) {
      if (own.first.name == others.first.name && own != others) return true;
    }
  }
  return std::ranges::any_of(one.own_dimensions, [&](const Dimension& own) {
    const auto found = std::ranges::find(other.own_dimensions, own.name, &Dimension::name);
    return found != other.own_dimensions.end() && *found != own;
  });
}

}  // namespace

void describe_as_defined(const TapePlan& plan, const Definition& definition, Product& product) {
  // These speak of the field as it was defined, and would be untrue of its total or its maximum.
  const bool is_as_defined =
      !product.over_cells && !plan.settings.diurnal && product.reduction == product.field.reduction;
  GivenAttributes given = definition.attributes;
  std::erase_if(given, [&](const GivenAttribute& attribute) {
    const bool is_of_values = attribute.name == "cell_methods" ||
                              attribute.name == "actual_range" ||
                              attribute.name.starts_with("valid_");
    return (is_of_values && !is_as_defined) ||
           (attribute.name == "cell_measures" && product.space->in_history.dimensions.empty());
  });
  set_given(product.variable.attributes, given);
  if (!definition.axis && definition.scalars.empty()) return;
  Product plain = with_coordinates(plan, definition, product, "");
  const bool is_taken =
      std::ranges::any_of(plan.products, std::bind_front(clash, std::cref(plain)));
  product = is_taken ? with_coordinates(plan, definition, product, "_" + product.variable.name)
                     : std::move(plain);
}

}  // namespace landio
