#include "history/plan/term_graph.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "history/plan/tape_fields.hpp"

namespace landio {

void refuse_group(const TypeGroup& group) {
  fail(ErrorKind::config, "{0} is a group; use it as in only(FIELD, {0}) or share({0})",
       group.name);
}

TermGraph::Value TermGraph::landfrac() {
  const Term term{
      .op = Op::name, .is_landfrac = true, .coarsest = Level::gridcell, .is_per_cell = true};
  return {intern(term, "landfrac"), {.name = "landfrac", .units = "1", .on_grid = true}};
}

TermGraph::Value TermGraph::operand(bool is_constant, std::size_t source, const TypeGroup* group) {
  const FieldInfo& info = (is_constant ? catalogue_.constants : catalogue_.fields)[source];
  Term term{.op = Op::name, .axes = info.axes, .source = source, .is_constant = is_constant};
  if (info.level != Level::global) term.coarsest = term.finest = info.level;
  term.is_per_land = info.only_by_name;  // Which marks the subgrid's weights.
  term.is_per_cell = info.name == "landfrac" && info.level == Level::gridcell;
  std::string meaning =
      fmt::format("{} {} {} {} {:d}{:d}{:d}", info.name, format_word(info.level), info.units,
                  info.landunit_mask, info.has_column_scale, info.has_layers_present,
                  info.has_layers_present && info.absent_as_zero);
  if (group != nullptr) {
    const TypeSet& set = term.only.emplace(type_set_of(*group, catalogue_));
    term.finest = std::max(term.finest, set.level);
    if (!term.is_per_land) term.group_of_area = set.name;
    meaning += fmt::format(" only {} ", format_word(set));
  }
  return {intern(std::move(term), meaning), info};
}

TermGraph::Value TermGraph::only(const Value& field, const Value& group) {
  if (field.group != nullptr || group.group == nullptr)
    fail(ErrorKind::config, "only takes a field and then a group of hist_groups");
  const Term& term = result_.terms[field.term];
  if (term.op != Op::name || term.only || term.is_landfrac || !term.coarsest) {
    fail(ErrorKind::config,
         "only takes one of the model's own fields; write as in only(A, {0}) + only(B, {0})[1]",
         group.group->name);
  }
  return {operand(term.is_constant, term.source, group.group).term, field.info};
}

TermGraph::Value TermGraph::share_of(const TypeGroup& group) {
  const Level level = type_set_of(group, catalogue_).level;
  Value value = operand(false, weight_field_of(catalogue_, level), &group);
  value.info.long_name = "share of the land that is " + group.name;
  return value;
}

TermGraph::Value TermGraph::apply(const Operation& operation, std::span<const Value> arguments) {
  if (operation.op == Op::only) return only(arguments[0], arguments[1]);
  for (const Value& argument : arguments) {
    if (argument.group == nullptr) continue;
    if (operation.op != Op::share) refuse_group(*argument.group);
    return share_of(*argument.group);
  }
  Term term{.op = operation.op, .number = operation.number};
  FieldInfo info{.name = "", .landunit_mask = "", .on_grid = true};
  for (const Value& argument : arguments) {
    const Term& below = result_.terms[argument.term];
    if (!term.axes.empty() && !below.axes.empty() && term.axes != below.axes) {
      fail(ErrorKind::config, "mismatched axes, ({}) and ({}); select a layer of one, or sum it",
           joined(term.axes, ", "), joined(below.axes, ", "));
    }
    if (term.axes.empty()) term.axes = below.axes;
    term.arguments.push_back(argument.term);
    term.has_daily = term.has_daily || below.has_daily;
    if (!below.coarsest) continue;
    const bool same_mask = !term.coarsest || info.landunit_mask == argument.info.landunit_mask;
    info.landunit_mask = same_mask ? argument.info.landunit_mask : "";
    info.on_grid = info.on_grid && argument.info.on_grid;
    term.coarsest = std::min(term.coarsest.value_or(Level::pft), *below.coarsest);
    term.finest = std::max(term.finest, below.finest);
  }
  if (term.op == Op::layer || term.op == Op::layers) {
    select_layers(term, operation);
    info = arguments[0].info;
  } else if (term.op == Op::sum || term.op == Op::integral) {
    fold_layers(term);
  } else if (term.op == Op::power && result_.terms[term.arguments[1]].number == 2) {
    term.op = Op::multiply;
    term.arguments[1] = term.arguments[0];
  }
  term.has_daily = term.has_daily || term.op >= Op::daily_mean;
  term.is_per_land = is_per_land(term);
  term.is_per_cell = is_per_cell(term);
  term.group_of_area = group_of_area(term);
  const auto details = fmt::format("{} {} {}", operation.number, operation.first, operation.last);
  return {intern(std::move(term), details), info};
}

bool TermGraph::is_per_land(const Term& term) const {
  const auto is_it = [&](std::size_t below) { return result_.terms[below].is_per_land; };
  const auto is_plain_field = [&](std::size_t below) {
    return result_.terms[below].coarsest && !is_it(below);
  };
  std::span<const std::size_t> parts(term.arguments);
  if (term.op == Op::share) return term.coarsest.has_value();
  if (term.op == Op::multiply) return std::ranges::any_of(parts, is_it);
  if (term.op == Op::divide) return is_it(parts[0]) && !is_it(parts[1]);
  if (term.op >= Op::less_equal && term.op <= Op::not_equal) return false;
  if (term.op == Op::where) parts = parts.subspan(1);
  if (term.op == Op::integral) parts = parts.first(1);
  return std::ranges::any_of(parts, is_it) && std::ranges::none_of(parts, is_plain_field);
}

// Zero and the missing value are multiples of anything.
bool TermGraph::is_per_cell(const Term& term) const {
  const auto is_it = [&](std::size_t below) { return result_.terms[below].is_per_cell; };
  const auto suits = [&](std::size_t below) {
    const Term& part = result_.terms[below];
    return is_it(below) || (part.op == Op::number && (part.number == 0 || part.number == missing));
  };
  std::span<const std::size_t> parts(term.arguments);
  if (term.op == Op::multiply) return is_it(parts[0]) != is_it(parts[1]);
  if (term.op == Op::divide) return is_it(parts[0]) && !is_it(parts[1]);
  if ((term.op >= Op::power && term.op <= Op::not_equal) ||
      (term.op >= Op::sqrt && term.op <= Op::log) || term.op == Op::share)
    return false;
  if (term.op == Op::where) parts = parts.subspan(1);
  if (term.op == Op::integral) parts = parts.first(1);
  return std::ranges::any_of(parts, is_it) && std::ranges::all_of(parts, suits);
}

// A choice may fall on another area, and a constant in if_missing stands for all of the cell.
std::string TermGraph::group_of_area(const Term& term) const {
  if (term.is_per_land || term.op == Op::if_missing) return "";
  std::set<std::string> groups;
  for (const std::size_t argument : term.arguments) {
    const Term& below = result_.terms[argument];
    const bool is_branch = term.op == Op::where && argument != term.arguments[0];
    if (!below.group_of_area.empty() || (is_branch && below.coarsest))
      groups.insert(below.group_of_area);
  }
  return groups.size() == 1 ? *groups.begin() : "";
}

AxisInfo TermGraph::only_axis(const Term& term) const {
  const auto& axes = result_.terms[term.arguments[0]].axes;
  if (axes.size() == 1) return result_.axis(catalogue_, axes[0]);
  fail(ErrorKind::config, "this needs a field with one axis of layers, and that has {}",
       axes.empty() ? "none" : joined(axes, " and "));
}

void TermGraph::select_layers(Term& term, const Operation& range) {
  AxisInfo axis = only_axis(term);
  if (range.first < 1 || range.first > range.last || range.last > axis.size) {
    fail(ErrorKind::config, "layer out of range; {} runs from 1 up to {}", axis.name, axis.size);
  }
  term.first_layer = range.first - 1;
  const std::int64_t size = range.last - term.first_layer;
  if (term.op == Op::layer) term.axes.clear();
  if (term.op == Op::layer || size == axis.size) return;
  // A range of a range is named by the layers of the host's axis.
  auto [base, offset] = ranges_.contains(axis.name) ? ranges_.at(axis.name) : Range{axis.name, 0};
  axis.name = term.axes[0] =
      fmt::format("{}_{}_{}", base, offset + range.first, offset + range.last);
  if (std::ranges::count(catalogue_.axes, axis.name, &AxisInfo::name) > 0) {
    fail(ErrorKind::config, "the model has an axis named {}; select other layers", axis.name);
  }
  if (!ranges_.emplace(axis.name, Range{base, offset + term.first_layer}).second) return;
  for (std::vector<double>* values : {&axis.coordinates, &axis.bounds}) {
    if (values->empty()) continue;
    *values = {values->begin() + term.first_layer, values->end() - (axis.size - range.last)};
  }
  axis.size = size;
  result_.axes.push_back(std::move(axis));
}

void TermGraph::fold_layers(Term& term) const {
  const AxisInfo axis = only_axis(term);
  term.axes.clear();
  if (term.op == Op::sum) return;
  term.edges = axis.bounds;
  const Term& top = result_.terms[term.arguments[1]];
  const Term& bottom = result_.terms[term.arguments[2]];
  if (!top.axes.empty() || !bottom.axes.empty()) {
    fail(ErrorKind::config, "the depths of an integral can have no axis; give numbers");
  }
  if (axis.bounds.empty()) {
    fail(ErrorKind::config,
         "the model gives {} no bounds, so its layers have no thickness; use sum", axis.name);
  }
  const auto [least, most] = std::ranges::minmax(axis.bounds);
  if (top.op == Op::number && bottom.op == Op::number &&
      std::min(bottom.number, most) <= std::max(top.number, least)) {
    fail(ErrorKind::config, "no layer lies from {} to {}; give rising depths within {:g} to {:g}",
         top.number, bottom.number, least, most);
  }
}

std::size_t TermGraph::intern(Term term, std::string text) {
  text += info_of(term.op).spelling;
  for (const std::size_t argument : term.arguments) {
    text += fmt::format(" {:x}", result_.terms[argument].checksum);
  }
  for (const auto& axis : term.axes) term.planes *= result_.axis(catalogue_, axis).size;
  text += fmt::format(" {} {}", term.planes, fmt::join(term.edges, " "));
  term.checksum = hash_of(text);
  const auto [found, is_new] = known_.emplace(std::move(text), result_.terms.size());
  if (is_new) result_.terms.push_back(std::move(term));
  return found->second;
}

}  // namespace landio
