#pragma once

#include <cstring>
#include <string_view>

#include "landio/landio.h"
#include "landio/landio.hpp"

// Between landio.h's values and landio.hpp's. What C++ cannot express throws a usage error.
namespace landio::c {

/// Throws unless `struct_size` can come from this or an earlier version of the struct `name`.
void check_struct_size(std::size_t struct_size, std::size_t current_size, std::string_view name);

/// Fills as much of the caller's struct as its version has. `to` may be null.
template <class Struct>
void store(Struct from, Struct* to, std::string_view name) {
  if (to == nullptr) return;
  check_struct_size(to->struct_size, sizeof(Struct), name);
  from.struct_size = to->struct_size;
  std::memcpy(to, &from, from.struct_size);
}

/// Null is empty, which the Recorder refuses wherever it needs a name.
const char* text(const char* given);
Level level(landio_level given);
Array array(const landio_array& given);
Config config(const landio_config* given);
Clock clock(const landio_clock* given);
Grid grid(const landio_grid* given);
Subgrid subgrid(const landio_subgrid* given);
AxisOptions options(const landio_axis_options* given);
FieldOptions options(const landio_field_options* given);
StateOptions options(const landio_state_options* given);
GetOptions options(const landio_get_options* given);
PutOptions options(const landio_put_options* given);

landio_axis exported(const Axis& axis);
landio_date exported(const Date& date);
landio_clock exported(const Clock& clock);
landio_timers exported(const Timers& timers);

}  // namespace landio::c
