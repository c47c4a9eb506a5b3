#include <iterator>

#include "landio/array.hpp"
#include "landio/landio.h"

namespace {

std::ptrdiff_t c_element_size(landio_type type) {
  if (type == LANDIO_LOGICAL8) return 1;
  return type == LANDIO_FLOAT64 || type == LANDIO_INT64 ? 8 : 4;
}

using Reshape = landio::Array (*)(const landio::Array&, landio::Axis);

landio_array reshaped(landio_array values, landio_axis axis, Reshape reshape) {
  const landio::Array flat(values.data, landio::Type{}, values.points, values.stride);
  const landio::Array shaped = reshape(flat, {axis.id, axis.size});
  values.points = shaped.points();
  values.stride = shaped.stride();
  return landio_along(values, axis, shaped.layers(0).stride);
}

}  // namespace

landio_axis landio_axis_of_size(int64_t size) {
  return {landio::Axis().id, size};
}

landio_array landio_const_array_of(const void* data, landio_type type, int64_t points) {
  landio_array result{};
  result.data = data;
  result.points = points;
  result.stride = c_element_size(type);
  result.type = type;
  result.given = true;
  return result;
}

landio_array landio_array_of(void* data, landio_type type, int64_t points) {
  landio_array result = landio_const_array_of(data, type, points);
  result.writable = true;
  return result;
}

landio_array landio_along(landio_array values, landio_axis axis, ptrdiff_t stride) {
  if (values.axes >= 0 && values.axes < std::ssize(values.layers)) {
    values.layers[values.axes] = {axis, stride};
  }
  ++values.axes;
  return values;
}

landio_array landio_layered(landio_array values, landio_axis axis) {
  return reshaped(values, axis, landio::layered);
}

landio_array landio_interleaved(landio_array values, landio_axis axis) {
  return reshaped(values, axis, landio::interleaved);
}
