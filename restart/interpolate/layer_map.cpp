#include "restart/interpolate/layer_map.hpp"

#include <algorithm>
#include <cmath>

namespace landio {

LayerMap::LayerMap(const AxisInfo& from, const AxisInfo& to, Rule rule,
                   std::optional<double> own_missing)
    : to_(to.coordinates), rule_(rule), own_missing_(own_missing) {
  for (const double coordinate : from.coordinates) from_.push_back({coordinate, from_.size()});
  std::ranges::stable_sort(from_, {}, &Layer::coordinate);
  if (rule != Rule::share) return;
  // The outermost layers take what rounding leaves beyond the ends.
  const auto [least, most] = std::ranges::minmax(to.bounds);
  overlaps_.resize(to_.size());
  for (std::size_t source = 0; source < from_.size(); ++source) {
    const double top =
        std::clamp(std::min(from.bounds[source], from.bounds[source + 1]), least, most);
    const double bottom =
        std::clamp(std::max(from.bounds[source], from.bounds[source + 1]), least, most);
    for (std::size_t target = 0; target < to_.size(); ++target) {
      const auto [begin, end] = std::minmax(to.bounds[target], to.bounds[target + 1]);
      const double common = std::min(bottom, end) - std::max(top, begin);
      if (common > 0) overlaps_[target].push_back({source, common / (bottom - top)});
      if (top < bottom || common < 0) continue;
      overlaps_[target].push_back({source, 1});  // It has no thickness.
      break;
    }
  }
}

std::vector<double> LayerMap::apply(std::span<const double> values, std::size_t inner) const {
  std::vector<double> result;
  result.reserve(values.size() / from_.size() * to_.size());
  for (std::size_t outer = 0; outer < values.size(); outer += from_.size() * inner) {
    for (std::size_t layer = 0; layer < to_.size(); ++layer) {
      for (std::size_t i = 0; i < inner; ++i) {
        const Profile profile{&values[outer + i], inner};
        const auto value =
            rule_ == Rule::share ? amount_in(layer, profile) : value_at(to_[layer], profile);
        result.push_back(value.value_or(own_missing_.value_or(missing)));
      }
    }
  }
  return result;
}

bool LayerMap::is_value(double x) const {
  return x != missing && !std::isnan(x) && x != own_missing_;
}

std::optional<double> LayerMap::value_at(double coordinate, Profile profile) const {
  const auto has_value = [&](const Layer& layer) { return is_value(profile[layer.index]); };
  const auto split = std::ranges::upper_bound(from_, coordinate, {}, &Layer::coordinate);
  const auto lower = std::find_if(std::make_reverse_iterator(split), from_.rend(), has_value);
  const auto upper = std::find_if(split, from_.end(), has_value);
  if (lower == from_.rend() && upper == from_.end()) return std::nullopt;
  if (lower == from_.rend()) return profile[upper->index];
  const double before = profile[lower->index];
  if (upper == from_.end() || lower->coordinate == coordinate) return before;
  const double after = profile[upper->index];
  const double share = (coordinate - lower->coordinate) / (upper->coordinate - lower->coordinate);
  if (rule_ == Rule::nearest) return share <= 0.5 ? before : after;
  return before + share * (after - before);
}

// A layer beyond the source's holds nothing, wherever the source has a value at all.
std::optional<double> LayerMap::amount_in(std::size_t layer, Profile profile) const {
  const auto has_value = [&](const Layer& source) { return is_value(profile[source.index]); };
  std::optional<double> amount;
  if (overlaps_[layer].empty() && std::ranges::any_of(from_, has_value)) amount = 0;
  for (const auto& [index, share] : overlaps_[layer]) {
    if (is_value(profile[index])) amount = amount.value_or(0) + share * profile[index];
  }
  return amount;
}

}  // namespace landio
