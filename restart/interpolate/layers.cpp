#include "restart/interpolate/layers.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "restart/interpolate/source_file.hpp"

namespace landio {
namespace {

// Carries profiles from one axis's coordinates, in any order, to another's.
class LayerMap {
 public:
  LayerMap(std::span<const double> from, std::span<const double> to, bool blends)
      : to_(to.begin(), to.end()), blends_(blends) {
    for (const double coordinate : from) from_.push_back({coordinate, from_.size()});
    std::ranges::stable_sort(from_, {}, &Layer::coordinate);
  }

  // Takes values as [outer][layer][inner], and gives them so.
  [[nodiscard]] std::vector<double> apply(std::span<const double> values, std::size_t inner) const {
    std::vector<double> result;
    result.reserve(values.size() / from_.size() * to_.size());
    for (std::size_t outer = 0; outer < values.size(); outer += from_.size() * inner) {
      for (const double coordinate : to_) {
        for (std::size_t i = 0; i < inner; ++i)
          result.push_back(value_at(coordinate, &values[outer + i], inner));
      }
    }
    return result;
  }

 private:
  struct Layer {
    double coordinate;
    std::size_t index;
  };

  [[nodiscard]] double value_at(double coordinate, const double* profile,
                                std::size_t stride) const {
    const auto value = [&](const Layer& layer) { return profile[layer.index * stride]; };
    const auto has_value = [&](const Layer& layer) {
      return value(layer) != missing && !std::isnan(value(layer));
    };
    const auto split = std::ranges::upper_bound(from_, coordinate, {}, &Layer::coordinate);
    const auto lower = std::find_if(std::make_reverse_iterator(split), from_.rend(), has_value);
    const auto upper = std::find_if(split, from_.end(), has_value);
    if (lower == from_.rend()) return upper == from_.end() ? missing : value(*upper);
    if (upper == from_.end() || lower->coordinate == coordinate) return value(*lower);
    const double share = (coordinate - lower->coordinate) / (upper->coordinate - lower->coordinate);
    if (!blends_) return value(share <= 0.5 ? *lower : *upper);
    return value(*lower) + share * (value(*upper) - value(*lower));
  }

  std::vector<Layer> from_;  // Rising.
  std::vector<double> to_;
  bool blends_;
};

// From the file's axis `stored` to the state's axis number `axis`.
LayerMap map_between(RestartInput& input, const Dimension& stored,
                     std::span<const AxisInfo> own_axes, const State& state, int axis) {
  const std::int64_t wanted = state.values.layers(axis).axis.size;
  const std::string& name = state.info.axes[axis].empty() ? stored.name : state.info.axes[axis];
  const auto refuse = [&](const std::string& remedy) {
    fail(ErrorKind::bad_file,
         "'{}' has {} layers of '{}' in {} and {} here, and to interpolate them both axes need "
         "coordinates; {}",
         state.info.name, stored.length, stored.name, input.path(), wanted, remedy);
  };
  const auto from = read_numbers(input, stored.name, stored.name, nullptr);
  if (!from || from->empty() ||
      !std::ranges::all_of(*from, [](double x) { return std::abs(x) < missing; }))
    refuse(fmt::format("add them to the file, as the variable {0}({0})", stored.name));
  const auto own = std::ranges::find(own_axes, name, &AxisInfo::name);
  if (own == own_axes.end() || std::ssize(own->coordinates) != wanted)
    refuse(fmt::format("give those of '{}' to add_axis", name));
  const std::string units = input.schema().find_variable(stored.name)->attributes.text("units");
  if (!units.empty() && !own->units.empty() && units != own->units)
    refuse(fmt::format("give them the same units, not '{}' and '{}'", units, own->units));
  return {from.value(), own->coordinates, is_real(state.info.type)};
}

// Gives `values`, as [plane][point], to the points that have a donor.
void store_at_takers(const Array& array, std::span<const double> values, const Donors* donors) {
  const PlaneCopy store = unpacking(array, ValueType::float64);
  const std::vector<LocalIndex> only_point{0};
  const auto& takers = donors != nullptr ? donors->takers() : only_point;
  const bool holds_reals = is_real(stored_type(array.type()));
  std::vector<double> packed(takers.size());
  for (std::int64_t plane = 0; plane < plane_count(array); ++plane) {
    std::ranges::transform(takers, packed.begin(), [&](LocalIndex point) {
      const double value = values[plane * array.points() + point];
      return value == missing && !holds_reals ? missing_int : value;
    });
    store(plane, {takers}, packed.data());
  }
}

}  // namespace

std::vector<std::string> axes_in_file(const State& state, const Variable& variable) {
  std::vector<std::string> axes = variable.dimensions;
  std::erase(axes, point_dimension(state));
  return axes;
}

bool has_other_layers(const State& state, const Schema& schema, const Variable& variable) {
  const auto axes = axes_in_file(state, variable);
  if (std::ssize(axes) != state.values.axes()) return false;
  if (is_real(variable.type) && !is_real(state.info.type)) return false;
  for (int a = 0; a < state.values.axes(); ++a) {
    if (schema.find_dimension(axes[a])->length != state.values.layers(a).axis.size) return true;
  }
  return false;
}

void fill_other_layers(RestartInput& input, const Variable& variable, const Donors* donors,
                       std::span<const AxisInfo> own_axes, const State& state) {
  std::vector<std::int64_t> lengths;
  std::vector<std::optional<LayerMap>> maps;
  std::int64_t inner = state.values.points();
  for (const std::string& name : axes_in_file(state, variable)) {
    const Dimension& stored = *input.schema().find_dimension(name);
    const auto axis = static_cast<int>(maps.size());
    maps.emplace_back();
    if (stored.length != state.values.layers(axis).axis.size)
      maps.back() = map_between(input, stored, own_axes, state, axis);
    inner *= lengths.emplace_back(stored.length);
  }

  std::vector<double> values(inner, missing);
  State as_stored = state;
  as_stored.info.type = ValueType::float64;
  as_stored.values = Array(values.data(), state.values.points());
  std::vector<std::int64_t> strides;
  for (const std::int64_t length : lengths) {
    strides.push_back(inner /= length);
    as_stored.values = as_stored.values.along({.size = length}, inner * std::int64_t{8});
  }
  input.read(std::array{bind_through(donors, input, as_stored, variable)});
  for (std::size_t a = 0; a < maps.size(); ++a) {
    if (const auto& map = maps[a]) values = map->apply(values, strides[a]);
  }
  store_at_takers(state.values, values, donors);
}

}  // namespace landio
