#include "history/field_source.hpp"

#include <algorithm>

#include "core/views.hpp"

namespace landio {
namespace {

// Calls use(sample), where sample(point) is the plane's value as a double, or `missing`.
template <class Use>
void with_sampler(const FieldSource& source, std::int64_t plane, const Use& use) {
  with_element_type(source.values.type(), [&](auto zero) {
    using T = decltype(zero);
    const bool logical = is_logical(source.values.type());
    const auto widened = [logical](T x) {
      if (logical) return x != 0 ? 1.0 : 0.0;
      return x == missing_value<T>() ? missing : static_cast<double>(x);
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
        return source.absent_as_zero ? 0.0 : missing;
      }
      return widened(Plane{values.data + shift * layers.stride, values.stride}.get<T>(point));
    });
  });
}

}  // namespace

void average_any(const FieldSource& source, std::int64_t plane, const Stencil& stencil,
                 std::size_t tile, Tile& out) {
  Tile sum{};
  Tile total{};
  with_sampler(source, plane, [&](const auto& sample) {
    std::size_t k = stencil.tiles[tile].child;
    for (const Stencil::Segment& segment : stencil.segments_of(tile)) {
      for (LocalIndex c = 0; c < segment.count; ++c, ++k) {
        const double x = sample(segment.point + c);
        if (x == missing) continue;
        const double term = x * stencil.factors()[k];
        sum[segment.target] += stencil.scale_first ? term * stencil.weight[k] : term;
        total[segment.target] += stencil.weight[k];
      }
    }
  });
  for (int t = 0; t < tile_points; ++t) out[t] = total[t] != 0 ? sum[t] / total[t] : missing;
}

void pick_any(const FieldSource& source, std::int64_t plane, const Stencil& stencil,
              std::size_t tile, Tile& out) {
  out.fill(missing);
  with_sampler(source, plane, [&](const auto& sample) {
    for (const Stencil::Segment& segment : stencil.segments_of(tile))
      out[segment.target] = sample(segment.point);
  });
}

void copy_samples(const FieldSource& source, std::span<const LocalIndex> points, Sums& sums) {
  std::size_t at = 0;
  for (std::int64_t plane = 0; plane < plane_count(source.values); ++plane) {
    with_sampler(source, plane, [&](const auto& sample) {
      for (const LocalIndex point : points) {
        sums.value[at] = sample(point);
        sums.count[at] = sums.value[at] != missing ? 1 : 0;
        ++at;
      }
    });
  }
}

}  // namespace landio
