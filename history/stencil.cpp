#include "history/stencil.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <sstream>

#include "core/errors.hpp"
#include "core/views.hpp"

namespace landio {

bool AveragingRule::same_as(const AveragingRule& other) const {
  return source == other.source && target == other.target &&
         landunit_types == other.landunit_types && same_view(column_scale, other.column_scale);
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

void Stencil::rebuild(const AveragingRule& rule, const Hierarchy& hierarchy,
                      const Selection& selection, const Weights& weights) {
  const Points& children = *selection[rule.source];
  const Points& targets = *selection[rule.target];

  // A target is found by its cell's slot and its order in that cell.
  std::vector<LocalIndex> slot_start(targets.starts.size() + 1);
  for (const LocalIndex slot : targets.slots) ++slot_start[slot + 1];
  std::partial_sum(slot_start.begin(), slot_start.end(), slot_start.begin());
  const auto& order = hierarchy.levels[rule.target]->order_in_cell;
  std::vector<LocalIndex> target_at(targets.members.size());
  for (LocalIndex t = 0; t < std::ssize(targets.members); ++t) {
    target_at[slot_start[targets.slots[t]] + order[targets.members[t]]] = t;
  }

  const auto admitted = [&](LocalIndex point) {
    if (rule.landunit_types.empty()) return true;
    const LocalIndex landunit = hierarchy.ancestor(rule.source, point, Level::landunit);
    return std::binary_search(rule.landunit_types.begin(), rule.landunit_types.end(),
                              (*hierarchy.levels[Level::landunit]->type)[landunit]);
  };
  const auto for_each_child = [&](const auto& visit) {
    for (std::size_t m = 0; m < children.members.size(); ++m) {
      const LocalIndex point = children.members[m];
      if (weights.active[rule.source][point] == 0) continue;
      const double share = weights.share(hierarchy, rule.source, point, rule.target);
      if (share == 0 || !admitted(point)) continue;
      const LocalIndex above = hierarchy.ancestor(rule.source, point, rule.target);
      visit(target_at[slot_start[children.slots[m]] + order[above]], point, share);
    }
  };

  // Counting two places on lets the second pass leave each target's start behind it.
  first.assign(targets.members.size() + 2, 0);
  for_each_child([&](LocalIndex target, LocalIndex, double) { ++first[target + 2]; });
  std::partial_sum(first.begin(), first.end(), first.begin());
  child.assign(first.back() + padding, 0);
  weight.resize(first.back());
  first.pop_back();
  for_each_child([&](LocalIndex target, LocalIndex point, double share) {
    const std::int64_t k = first[target + 1]++;
    child[k] = point;
    weight[k] = share;
  });
}

void Stencil::rescale(const AveragingRule& rule, const Hierarchy& hierarchy) {
  const Values<double> scale(rule.column_scale);
  scaled.resize(weight.size());
  for (std::size_t k = 0; k < weight.size(); ++k) {
    scaled[k] = scale[hierarchy.ancestor(rule.source, child[k], Level::column)] * weight[k];
  }
}

}  // namespace landio
