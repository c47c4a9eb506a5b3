#include "core/views.hpp"

namespace landio {

std::int64_t plane_count(const Array& array) {
  std::int64_t count = 1;
  for (int axis = 0; axis < array.axes(); ++axis) count *= array.layers(axis).axis.size;
  return count;
}

Plane plane_of(const Array& array, std::int64_t plane) {
  if (array.points() <= 0) return {};
  const char* data = static_cast<const char*>(array.data());
  for (int axis = array.axes(); axis-- > 0;) {
    const Array::Layers layers = array.layers(axis);
    data += plane % layers.axis.size * layers.stride;
    plane /= layers.axis.size;
  }
  return {data, array.stride()};
}

bool same_view(const Array& a, const Array& b) {
  if (a.given() != b.given() || a.type() != b.type() || a.points() != b.points() ||
      a.axes() != b.axes()) {
    return false;
  }
  if (a.points() == 0) return true;
  for (int axis = 0; axis < a.axes(); ++axis) {
    if (a.layers(axis).stride != b.layers(axis).stride) return false;
  }
  return a.data() == b.data() && a.stride() == b.stride();
}

}  // namespace landio
