#include "history/sample/field_source.hpp"

#include <algorithm>

#include "core/views.hpp"

namespace landio {
namespace {

// Calls use(sample), where sample(point) is the plane's value as a Wide, or Wide's missing value.
template <class Wide = double, class Use>
void with_sampler(const FieldSource& source, std::int64_t plane, const Use& use) {
  with_element_type(source.values.type(), [&](auto zero) {
    using T = decltype(zero);
    const bool logical = is_logical(source.values.type());
    const auto widened = [logical](T x) {
      if (logical) return x != 0 ? Wide{1} : Wide{0};
      return x == missing_value<T>() ? missing_value<Wide>() : static_cast<Wide>(x);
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
  const LocalIndex* starts = &stencil.starts[tile.first];
  with_sampler(source, plane, [&](const auto& sample) {
    for (int t = 0; t < tile.points; ++t) {
      double sum = 0;
      double total = 0;
      for (LocalIndex k = starts[t]; k < starts[t + 1]; ++k) {
        const double x = sample(stencil.terms[k].point);
        if (x == missing) continue;
        const double weight = stencil.terms[k].weight;
        const double term = x * (stencil.scaled.empty() ? weight : stencil.scaled[k]);
        sum += stencil.scale_first ? term * weight : term;
        total += weight;
      }
      tile.means[t] = total != 0 ? sum / total : missing;
      if (stencil.gives_cover) tile.covers[t] = total;
    }
  });
}

void pick_any(const FieldSource& source, std::int64_t plane, const Stencil& stencil,
              const TargetTile& tile) {
  const LocalIndex* starts = &stencil.starts[tile.first];
  with_sampler(source, plane, [&](const auto& sample) {
    for (int t = 0; t < tile.points; ++t) {
      const LocalIndex k = starts[t];
      tile.means[t] = k < starts[t + 1] ? sample(stencil.terms[k].point) : missing;
    }
  });
}

void add_shares(const FieldSource& source, const Stencil& stencil, const TargetTile& tile) {
  const LocalIndex* starts = &stencil.starts[tile.first];
  const Plane shares = plane_of(source.values);
  for (int t = 0; t < tile.points; ++t) {
    tile.means[t] = 0;
    for (LocalIndex k = starts[t]; k < starts[t + 1]; ++k)
      tile.means[t] += shares.get<double>(stencil.terms[k].point);
  }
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
