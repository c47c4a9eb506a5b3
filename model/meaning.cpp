#include "model/meaning.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace landio {
namespace {

void add(std::vector<Fact>& facts, Attribute value, std::string subject) {
  if (!value.bytes.empty()) facts.push_back({std::move(value), std::move(subject)});
}

void add_axis(std::vector<Fact>& facts, const AxisInfo& axis) {
  // This stops compiling when an axis gains a member. Its size is in the shape of what lies on it.
  const auto& [name, size, coordinates, units, long_name, positive, bounds] = axis;
  const auto subject = [&](std::string_view part) {
    return fmt::format("the {} of axis '{}'", part, axis.name);
  };
  add(facts, {"landio_coordinates_" + name, coordinates}, subject("list of coordinates"));
  add(facts, {"landio_bounds_" + name, bounds}, subject("list of bounds"));
  add(facts, {"landio_units_" + name, units}, subject("unit"));
  add(facts, {"landio_positive_" + name, positive}, subject("direction"));
}

void add_cells(std::vector<Fact>& facts, std::string name, const std::optional<CellSum>& sum,
               std::string_view what) {
  if (!sum) return;
  add(facts, {std::move(name), std::vector{sum->plain(), sum->by_place()}},
      fmt::format("the sum of the {}, plain and weighted by place,", what));
}

}  // namespace

Fact fact_of_member(const Settings& settings) {
  return {{"landio_component", settings.component + settings.inst_suffix},
          "component with inst_suffix"};
}

std::vector<Fact> facts_of_run(const Model& model) {
  std::vector<Fact> facts{fact_of_member(model.settings)};
  add_cells(facts, "landio_area_sums", model.area_sum, "cell areas in km^2");
  add_cells(facts, "landio_landfrac_sums", model.landfrac_sum, "land fractions");
  for (const AxisInfo& axis : model.catalogue.axes) add_axis(facts, axis);
  return facts;
}

void record(std::span<const Fact> facts, Attributes& attributes) {
  for (const Fact& fact : facts) {
    if (fact.value.bytes != fact.if_absent) attributes.set(fact.value);
  }
}

std::optional<std::string> change_in(const Fact& fact, const Attributes& saved) {
  const Attribute* found = saved.find(fact.value.name);
  if (found == nullptr && !fact.if_absent) return std::nullopt;
  const Attribute old = found != nullptr ? *found : Attribute{"", fact.if_absent.value_or("")};
  std::optional<std::pair<std::string, std::string>> values;
  if (fact.value.type != ValueType::text) {
    values = differing_numbers(old.numbers(), fact.value.numbers(), 1e-12);
  } else if (old.bytes != fact.value.bytes) {
    values = {old.bytes, fact.value.bytes};
  }
  if (!values) return std::nullopt;
  return fmt::format("{} was {} and is now {}", fact.subject, values->first, values->second);
}

std::optional<std::pair<std::string, std::string>> differing_numbers(std::span<const double> one,
                                                                     std::span<const double> other,
                                                                     double tolerance) {
  const auto agree = [tolerance](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b)) ||
           std::abs(a - b) <= tolerance * std::min(std::abs(a), std::abs(b));
  };
  const auto at = std::ranges::mismatch(one, other, agree).in1 - one.begin();
  if (one.size() == other.size() && at == std::ssize(one)) return std::nullopt;
  const auto text = [at](std::span<const double> list) {
    if (list.size() <= 8) return fmt::format("[{}]", fmt::join(list, ", "));
    if (at == std::ssize(list)) return fmt::format("{} values", list.size());
    return fmt::format("{} values with {} as number {}", list.size(), list[at], at + 1);
  };
  return std::pair(text(one), text(other));
}

}  // namespace landio
