#include "history/sample/stencil.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <sstream>

#include "core/errors.hpp"
#include "core/views.hpp"

namespace landio {
namespace {

LocalIndex place_of_type(const std::map<std::int32_t, LocalIndex>& places, Level level,
                         std::int32_t code) {
  if (const auto found = places.find(code); found != places.end()) return found->second;
  fail(ErrorKind::usage,
       "{} type {} appeared after start, so hist_by_type has no map for it; give name_type "
       "every code that may appear",
       name_of(level), code);
}

}  // namespace

bool AveragingRule::same_as(const AveragingRule& other) const {
  return source == other.source && target == other.target &&
         weighs_in_cell == other.weighs_in_cell && landunit_types == other.landunit_types &&
         same_view(column_scale, other.column_scale);
}

std::vector<std::int32_t> landunit_types_of(const std::string& mask) {
  if (mask == "unity") return {};
  const std::map<std::string, std::vector<std::int32_t>> named{
      {"natveg", {1}},
      {"veg", {1, 2}},
      {"ice", {3, 4}},
      {"lake", {5}},
      {"veg_plus_lake", {1, 2, 5}},
      {"nonurb", {1, 2, 3, 4, 5, 6, 10, 11, 12}}};
  if (const auto found = named.find(mask); found != named.end()) return found->second;

  std::string list = mask;
  std::replace(list.begin(), list.end(), ',', ' ');
  std::istringstream codes(list);
  std::vector<std::int32_t> types;
  for (std::int32_t type = 0; codes >> type;) types.push_back(type);
  if (types.empty() || !codes.eof()) {
    fail(ErrorKind::usage,
         "landunit_mask '{}' is unknown; use unity, natveg, veg, ice, nonurb, lake, veg_plus_lake, "
         "or type codes such as \"1 2 5\"",
         mask);
  }
  std::sort(types.begin(), types.end());
  return types;
}

void Stencil::rebuild(const AveragingRule& rule, const Model& model, const Weights& weights) {
  const Hierarchy& hierarchy = model.hierarchy;
  const Target& to = rule.target;
  const Level level = to.level;
  const Points& means_at = *(*to.selection)[level];
  std::map<std::int32_t, LocalIndex> type_places;
  if (to.by_type && to.groups.empty()) {
    for (const auto& type : model.catalogue.types[*to.by_type]) {
      type_places.emplace(type.first, static_cast<LocalIndex>(type_places.size()));
    }
  }
  const auto types =
      static_cast<LocalIndex>(to.by_type ? type_places.size() + to.groups.size() : 1);

  // A target is found by its cell's slot and its order in that cell.
  std::vector<LocalIndex> slot_start(means_at.starts.size() + 1);
  for (const LocalIndex slot : means_at.slots) ++slot_start[slot + 1];
  std::partial_sum(slot_start.begin(), slot_start.end(), slot_start.begin());
  const auto& order = hierarchy.levels[level]->order_in_cell;
  std::vector<LocalIndex> target_at(means_at.members.size());
  for (LocalIndex t = 0; t < std::ssize(means_at.members); ++t) {
    target_at[slot_start[means_at.slots[t]] + order[means_at.members[t]]] = t;
  }

  // Where a group is finer than the field, each of its points has its ancestor's value.
  std::vector<Child> counted;
  const auto count = [&](const TypeSet* group, LocalIndex place) {
    const Level fine = std::max({rule.source, to.only ? to.only->level : Level::gridcell,
                                 group ? group->level : to.by_type.value_or(Level::gridcell)});
    const Points& children = *(*to.selection)[fine];
    for (std::size_t m = 0; m < children.members.size(); ++m) {
      const LocalIndex point = children.members[m];
      if (weights.active[fine][point] == 0) continue;
      const auto code_on = [&](Level upper) {
        return weights.types(hierarchy, upper)[hierarchy.ancestor(fine, point, upper)];
      };
      const double share =
          weights.share(hierarchy, fine, point, rule.weighs_in_cell ? Level::gridcell : level);
      if (share == 0 || (to.only && !to.only->holds(code_on)) || (group && !group->holds(code_on)))
        continue;
      if (!rule.landunit_types.empty() &&
          !std::ranges::binary_search(rule.landunit_types, code_on(Level::landunit)))
        continue;
      const LocalIndex above = hierarchy.ancestor(fine, point, level);
      const LocalIndex first = types * target_at[slot_start[children.slots[m]] + order[above]];
      const bool is_by_type = to.by_type && !group;
      counted.push_back(
          {hierarchy.ancestor(fine, point, rule.source),
           first +
               (is_by_type ? place_of_type(type_places, *to.by_type, code_on(*to.by_type)) : place),
           share});
    }
  };
  if (to.groups.empty()) count(nullptr, 0);
  for (LocalIndex place = 0; const TypeSet& group : to.groups) count(&group, place++);
  assign(counted, types * means_at.members.size());
}

void Stencil::assign(std::span<const Child> children, std::size_t target_count) {
  targets = static_cast<LocalIndex>(target_count);
  std::vector<std::size_t> next((target_count + tile_points - 1) / tile_points + 1);
  for (const Child& child : children) ++next[child.target / tile_points + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Child> by_tile(children.size());
  for (const Child& child : children) by_tile[next[child.target / tile_points]++] = child;

  const std::size_t lookahead = std::min<std::size_t>(64, by_tile.size());
  tiles.assign(1, {});
  stretches.clear();
  weight.clear();
  for (std::size_t tile = 0, k = 0; tile + 1 < next.size(); ++tile) {
    for (; k < next[tile]; ++k) {
      const auto& [point, target, share] = by_tile[k];
      if (k == 0 || by_tile[k - 1].target != target || by_tile[k - 1].point + 1 != point) {
        stretches.push_back({point, 0, static_cast<std::int16_t>(target % tile_points),
                             k + lookahead >= by_tile.size(),
                             by_tile[(k + lookahead) % by_tile.size()].point});
      }
      ++stretches.back().count;
      weight.push_back(share);
    }
    tiles.push_back({stretches.size(), k});
  }
}

void Stencil::rescale(const AveragingRule& rule, const Hierarchy& hierarchy) {
  const Values<double> scale(rule.column_scale);
  scaled.resize(weight.size());
  for (LocalIndex first = 0; first < targets; first += tile_points) {
    for_each_child(first, [&](std::size_t k, LocalIndex point, int /*target*/) {
      scaled[k] = scale[hierarchy.ancestor(rule.source, point, Level::column)];
      if (!scale_first) scaled[k] *= weight[k];
    });
  }
}

}  // namespace landio
