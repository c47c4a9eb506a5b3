#include "history/sample/field_source.hpp"

#include <algorithm>
#include <cmath>

#include "core/views.hpp"

namespace landio {
namespace {

// Calls use(sample), where sample(point) is the plane's value as a Wide, or Wide's missing value.
template <class Wide = double, class Use>
void with_sampler(const FieldSource& source, std::int64_t plane, const Use& use) {
  with_element_type(source.values.type(), [&](auto zero) {
    using T = decltype(zero);
    const bool logical = is_logical(source.values.type());
    const T own = held_as<T>(source.own_missing.value_or(missing)).value_or(missing_value<T>());
    const bool nan_is_missing = std::isnan(own);
    const auto widened = [=](T x) {
      if (logical) return x != 0 ? Wide{1} : Wide{0};
      const bool is_missing =
          x == missing_value<T>() || x == own || (nan_is_missing && std::isnan(x));
      return is_missing ? missing_value<Wide>() : static_cast<Wide>(x);
    };
    const Plane values = plane_of(source.values, plane);
    if (!source.layers_present.given()) {
      return use([&](LocalIndex point) { return widened(values.get<T>(point)); });
    }
    const Values<std::int64_t> present(source.layers_present);
    const Array::Layers layers = source.values.layers(0);
    use([&](LocalIndex point) {
      const std::int64_t n = std::clamp(present[point], -layers.axis.size, layers.axis.size);
      const std::int64_t first = n < 0 ? layers.axis.size + n : 0;
      const std::int64_t shift = source.layers_in_place ? 0 : first;
      if (plane + shift < first || plane + shift >= first + std::abs(n)) {
        return source.absent_as_zero ? Wide{0} : missing_value<Wide>();
      }
      return widened(Plane{values.data + shift * layers.stride, values.stride}.get<T>(point));
    });
  });
}

}  // namespace

void average_any(const FieldSource& source, std::int64_t plane, const Stencil& stencil,
                 const TargetTile& tile) {
  double* const sum = tile.means;
  Tile total;
  std::fill_n(sum, tile.points, 0);
  std::fill_n(total.begin(), tile.points, 0);
  with_sampler(source, plane, [&](const auto& sample) {
    stencil.for_each_child(tile.first, [&](std::size_t k, LocalIndex point, int t) {
      const double x = sample(point);
      if (x == missing) return;
      const double term = x * stencil.factors()[k];
      sum[t] += stencil.scale_first ? term * stencil.weight[k] : term;
      total[t] += stencil.weight[k];
    });
  });
  for (int t = 0; t < tile.points; ++t) sum[t] = total[t] != 0 ? sum[t] / total[t] : missing;
  if (stencil.gives_cover) std::copy_n(total.begin(), tile.points, tile.covers);
}

void pick_any(const FieldSource& source, std::int64_t plane, const Stencil& stencil,
              const TargetTile& tile) {
  std::fill_n(tile.means, tile.points, missing);
  with_sampler(source, plane, [&](const auto& sample) {
    stencil.for_each_child(tile.first, [&](std::size_t /*child*/, LocalIndex point, int t) {
      tile.means[t] = sample(point);
    });
  });
}

void add_shares(const Stencil& stencil, const TargetTile& tile) {
  std::fill_n(tile.means, tile.points, 0);
  stencil.for_each_child(tile.first, [&](std::size_t child, LocalIndex /*point*/, int t) {
    tile.means[t] += stencil.weight[child];
  });
}

void copy_samples(const FieldSource& source, std::span<const LocalIndex> points, Sums& sums) {
  const auto copy = [&]<class Wide>(std::vector<Wide>& values) {
    std::size_t at = 0;
    for (std::int64_t plane = 0; plane < plane_count(source.values); ++plane) {
      with_sampler<Wide>(source, plane, [&](const auto& sample) {
        for (const LocalIndex point : points) {
          values[at] = sample(point);
          sums.count[at] = values[at] != missing_value<Wide>() ? 1 : 0;
          ++at;
        }
      });
    }
  };
  if (source.values.type() == Type::int64) return copy(sums.integers);
  copy(sums.value);
}

}  // namespace landio
