#include "restart/interpolate/layers.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// Temperatures, pressures, and what is counted per volume or mass. Even a pure number may be an
// amount, as a layer's share of the roots is.
bool cannot_be_an_amount(const std::string& units) {
  std::string word = to_lower(units);
  std::erase_if(word, [](char c) { return c == ' ' || c == '^' || c == '*' || c == '_'; });
  constexpr std::array whole{"k",        "kelvin",  "degk", "c",   "degc", "degreec",
                             "degreesc", "celsius", "pa",   "hpa", "kpa",  "mpa"};
  constexpr std::array parts{"/m3", "m-3", "/cm3", "/mm3", "/kg", "kg-1", "/mol", "mol-1"};
  return std::ranges::count(whole, word) > 0 || std::ranges::any_of(parts, [&](const char* part) {
           return word.find(part) != std::string::npos;
         });
}

// One axis of one state, whose layers in the file are not the host's.
class AxisChange {
 public:
  AxisChange(const LayerContext& context, const State& state, const Variable& variable,
             std::size_t axis)
      : context_(context),
        state_(state),
        variable_(variable),
        stored_(*context.schema.find_dimension(axes_in_file(state, variable)[axis])),
        name_(state.info.axes[axis].empty() ? stored_.name : state.info.axes[axis]),
        size_(state.values.layers(static_cast<int>(axis)).axis.size),
        from_(context.stored_axes.find(stored_.name)) {
    const auto own = std::ranges::find(context.own_axes, name_, &AxisInfo::name);
    if (own != context.own_axes.end() && std::ssize(own->coordinates) == size_) to_ = &*own;
  }

  [[nodiscard]] bool is_needed() const {
    return stored_.length != size_ || (to_ != nullptr && !context_.by_position &&
                                       context_.stored_axes.other_places(stored_.name, *to_));
  }

  [[nodiscard]] LayerMap map() const {
    constexpr std::string_view cause = "to interpolate them both axes need coordinates";
    if (from_ == nullptr)
      refuse(cause, fmt::format("add them to the file, as the variable {0}({0})", stored_.name));
    if (to_ == nullptr) refuse(cause, fmt::format("give those of '{}' to add_axis", name_));
    if (!from_->units.empty() && !to_->units.empty() && from_->units != to_->units) {
      refuse(cause,
             fmt::format("give them the same units, not '{}' and '{}'", from_->units, to_->units));
    }
    return {*from_, *to_, rule(), own_missing()};
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, const std::string& remedy) const {
    fail(ErrorKind::bad_file, "'{}' has {} layers of '{}' in {} and {} other ones here, and {}; {}",
         state_.info.name, stored_.length, stored_.name, context_.path, size_, cause, remedy);
  }

  // As the state's type holds it.
  [[nodiscard]] std::optional<double> own_missing() const {
    const auto& own = context_.host.missing_value;
    if (!own || state_.info.logical_bits > 0) return std::nullopt;
    return with_value_type(state_.info.type, [&](auto zero) -> std::optional<double> {
      const auto held = held_as<decltype(zero)>(*own);
      return held ? std::optional(static_cast<double>(*held)) : std::nullopt;
    });
  }

  // The host's word counts before the file's.
  [[nodiscard]] LayerMap::Rule rule() const {
    const Attribute* own = context_.host.mark(state_.info.name, per_layer_attribute);
    const auto mark = own != nullptr ? own->bytes : variable_.attributes.text(per_layer_attribute);
    if (mark == "amount") {
      check_can_conserve();
      return LayerMap::Rule::share;
    }
    if (!is_real(state_.info.type)) return LayerMap::Rule::nearest;
    const std::string units =
        state_.info.units.empty() ? variable_.attributes.text("units") : state_.info.units;
    if (mark == "value" || context_.by_position || cannot_be_an_amount(units))
      return LayerMap::Rule::blend;
    refuse(fmt::format("by its units ('{}') it may be an amount in each layer", units),
           fmt::format("say which it is, with set_attribute(\"{}:{}\", \"amount\") or \"value\"",
                       state_.info.name, per_layer_attribute));
  }

  void check_can_conserve() const {
    constexpr std::string_view cause = "it is an amount, which must be conserved";
    if (!is_real(state_.info.type)) refuse(cause, "keep it in an array of reals");
    if (to_->bounds.empty()) refuse(cause, fmt::format("give add_axis the bounds of '{}'", name_));
    if (from_->bounds.empty()) {
      refuse(cause, fmt::format("give the file's variable {} its {} edges, as the attribute {}",
                                stored_.name, stored_.length + 1, edges_attribute));
    }
    const auto [first, last] = std::ranges::minmax(from_->bounds);
    const auto [own_first, own_last] = std::ranges::minmax(to_->bounds);
    const double rounding = 1e-6 * (last - first);
    if (own_first <= first + rounding && own_last >= last - rounding) return;
    refuse(cause, fmt::format("let axis '{}' reach from {} to {}, and not just from {} to {}",
                              name_, first, last, own_first, own_last));
  }

  const LayerContext& context_;
  const State& state_;
  const Variable& variable_;
  const Dimension& stored_;
  std::string name_;
  std::int64_t size_;
  const AxisInfo* from_;
  const AxisInfo* to_ = nullptr;
};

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

LayerMaps layer_maps(const LayerContext& context, const State& state, const Variable& variable) {
  const std::size_t axes = axes_in_file(state, variable).size();
  if (axes != state.info.axes.size() || (is_real(variable.type) && !is_real(state.info.type)))
    return {};
  LayerMaps maps;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const AxisChange change(context, state, variable, axis);
    if (!change.is_needed()) continue;
    maps.resize(axes);
    maps[axis] = change.map();
  }
  return maps;
}

void fill_other_layers(RestartInput& input, const Variable& variable, const Donors* donors,
                       const LayerMaps& maps, const State& state) {
  std::vector<std::int64_t> lengths;
  std::int64_t inner = state.values.points();
  for (const std::string& name : axes_in_file(state, variable))
    inner *= lengths.emplace_back(input.schema().find_dimension(name)->length);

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
