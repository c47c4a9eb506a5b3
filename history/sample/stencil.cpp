#include "history/sample/stencil.hpp"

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

void Stencil::rebuild(const AveragingRule& rule, const Model& model, const Weights& weights) {
  const Hierarchy& hierarchy = model.hierarchy;
  const auto& [selection, level, by_type] = rule.target;
  const Points& children = *(*selection)[rule.source];
  const Points& targets = *(*selection)[level];
  std::map<std::int32_t, LocalIndex> type_places;
  if (by_type) {
    for (const auto& type : model.catalogue.types[*by_type]) {
      type_places.emplace(type.first, static_cast<LocalIndex>(type_places.size()));
    }
  }
  const auto types = static_cast<LocalIndex>(by_type ? type_places.size() : 1);

  // A target is found by its cell's slot and its order in that cell.
  std::vector<LocalIndex> slot_start(targets.starts.size() + 1);
  for (const LocalIndex slot : targets.slots) ++slot_start[slot + 1];
  std::partial_sum(slot_start.begin(), slot_start.end(), slot_start.begin());
  const auto& order = hierarchy.levels[level]->order_in_cell;
  std::vector<LocalIndex> target_at(targets.members.size());
  for (LocalIndex t = 0; t < std::ssize(targets.members); ++t) {
    target_at[slot_start[targets.slots[t]] + order[targets.members[t]]] = t;
  }

  const auto admitted = [&](LocalIndex point) {
    if (rule.landunit_types.empty()) return true;
    const LocalIndex landunit = hierarchy.ancestor(rule.source, point, Level::landunit);
    return std::binary_search(rule.landunit_types.begin(), rule.landunit_types.end(),
                              weights.types(hierarchy, Level::landunit)[landunit]);
  };
  std::vector<Child> counted;
  for (std::size_t m = 0; m < children.members.size(); ++m) {
    const LocalIndex point = children.members[m];
    if (weights.active[rule.source][point] == 0) continue;
    const double share = weights.share(hierarchy, rule.source, point, level);
    if (share == 0 || !admitted(point)) continue;
    const LocalIndex above = hierarchy.ancestor(rule.source, point, level);
    LocalIndex target = types * target_at[slot_start[children.slots[m]] + order[above]];
    if (by_type) {
      const auto code =
          weights.types(hierarchy, *by_type)[hierarchy.ancestor(rule.source, point, *by_type)];
      if (!type_places.contains(code)) {
        fail(ErrorKind::usage,
             "{} type {} appeared after start, so hist_by_type has no map for it; give name_type "
             "every code that may appear",
             name_of(*by_type), code);
      }
      target += type_places.at(code);
    }
    counted.push_back({point, target, share});
  }
  assign(counted, types * targets.members.size());
}

void Stencil::assign(std::span<const Child> children, std::size_t target_count) {
  std::vector<LocalIndex> next(target_count + 1);
  for (const Child& child : children) ++next[child.target + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  starts = next;
  terms.resize(children.size());
  for (const Child& child : children)
    terms[next[child.target]++] = {child.point, 0, 0, child.weight};
  plan_prefetches();
}

// ELM scatters a cell's children, and several planes of them are more streams than a processor
// follows by itself. The lines are spread evenly over the children, since a burst of prefetches
// stalls the arithmetic.
void Stencil::plan_prefetches() {
  constexpr LocalIndex per_line = 64 / sizeof(double);
  constexpr std::size_t pairs = block_planes / 2;
  std::vector<bool> is_listed(
      terms.empty() ? 0 : std::ranges::max(terms, {}, &Term::point).point / per_line + 1);
  std::vector<std::uint32_t> lines;  // A point in each, in the order of their first use.
  for (const Term& term : terms) {
    if (!is_listed[term.point / per_line]) lines.push_back(term.point);
    is_listed[term.point / per_line] = true;
  }
  const std::size_t lines_ahead = std::min<std::size_t>(16, lines.size());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const std::size_t turn = k * pairs * lines.size() / terms.size();
    const std::size_t line = turn / pairs + lines_ahead;
    terms[k].prefetch_point = lines[line % lines.size()];
    terms[k].prefetch_pair = line / lines.size() * pairs + turn % pairs;
  }
}

void Stencil::rescale(const AveragingRule& rule, const Hierarchy& hierarchy) {
  const Values<double> scale(rule.column_scale);
  scaled.resize(terms.size());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    scaled[k] = scale[hierarchy.ancestor(rule.source, terms[k].point, Level::column)];
    if (!scale_first) scaled[k] *= terms[k].weight;
  }
}

}  // namespace landio
