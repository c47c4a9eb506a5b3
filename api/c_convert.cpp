#include "api/c_convert.hpp"

#include <iterator>

#include "core/errors.hpp"

namespace landio::c {
namespace {

// The Fortran module adds this to a logical's type if its compiler's .true. is -1. Compiled copies
// of the module rely on it, so it is as fixed as landio.h.
constexpr landio_type minus_one_logical = 256;

static_assert(LANDIO_MISSING == missing && LANDIO_MISSING_INT == missing_int);

// A member that is added to a C struct must start at or after the struct's former size, since
// older callers' padding is copied too.
template <class Struct>
Struct loaded(const Struct* given, std::string_view name) {
  Struct result{};
  if (given == nullptr) return result;
  check_struct_size(given->struct_size, sizeof(Struct), name);
  std::memcpy(&result, given, given->struct_size);
  return result;
}

template <class Enum>
Enum enumerator(int value, Enum last, std::string_view name) {
  if (value < 0 || value > static_cast<int>(last)) {
    fail(ErrorKind::usage, "{} is not a {}; use one of landio's constants", value, name);
  }
  return static_cast<Enum>(value);
}

// Some Fortran compilers store .true. as 0xFF, which is no valid bool.
bool flag(const bool& given) {
  return *reinterpret_cast<const unsigned char*>(&given) != 0;
}

std::vector<std::string> texts(const char* const* list) {
  std::vector<std::string> result;
  for (; list != nullptr && *list != nullptr; ++list) result.emplace_back(*list);
  return result;
}

Date imported(const landio_date& date) {
  return {date.year, date.month, date.day, date.second};
}

}  // namespace

void check_struct_size(std::size_t struct_size, std::size_t current_size, std::string_view name) {
  if (struct_size < sizeof(std::size_t) || struct_size > current_size) {
    fail(ErrorKind::usage,
         "a {} has struct_size {}, where landio {} has {}; start it from its LANDIO_*_INIT, and "
         "link a landio that is no older than the header",
         name, struct_size, version(), current_size);
  }
}

const char* text(const char* given) {
  return given != nullptr ? given : "";
}

Level level(landio_level given) {
  return enumerator(given, Level::global, "level");
}

Array array(const landio_array& given) {
  if (!flag(given.given)) return {};
  if (given.axes < 0 || given.axes > std::ssize(given.layers)) {
    fail(ErrorKind::usage, "an array has {} axes; it may have up to two", given.axes);
  }
  const bool true_is_minus_one = given.type == LANDIO_LOGICAL8 + minus_one_logical ||
                                 given.type == LANDIO_LOGICAL32 + minus_one_logical;
  const Type type =
      enumerator(given.type - (true_is_minus_one ? minus_one_logical : 0), Type::logical32, "type");
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it was not const when it was given.
  void* writable = const_cast<void*>(given.data);
  Array result = flag(given.writable) ? Array(writable, type, given.points, given.stride)
                                      : Array(given.data, type, given.points, given.stride);
  for (int i = 0; i < given.axes; ++i) {
    const auto& layers = given.layers[i];
    result = result.along({layers.axis.id, layers.axis.size}, layers.stride);
  }
  return true_is_minus_one ? result.with_true_as(-1) : result;
}

Config config(const landio_config* given) {
  const auto from = loaded(given, "landio_config");
  if (from.path != nullptr && from.yaml != nullptr) {
    fail(ErrorKind::usage, "a landio_config has both path and yaml; set one of them");
  }
  Config result;
  if (from.path != nullptr) result = Config::from_file(from.path, text(from.group));
  if (from.yaml != nullptr) result = Config::from_text(from.yaml, text(from.group));
  return result.with_defaults(text(from.defaults));
}

Clock clock(const landio_clock* given) {
  if (given == nullptr) return {};
  const auto from = loaded(given, "landio_clock");
  Clock result{.calendar = enumerator(from.calendar, Calendar::day360, "calendar"),
               .start = imported(from.start),
               .dt = std::chrono::seconds(from.dt)};
  if (imported(from.reference) != Date{0, 0, 0, 0}) result.reference = imported(from.reference);
  return result;
}

Grid grid(const landio_grid* given) {
  const auto from = loaded(given, "landio_grid");
  return {.lat = array(from.lat),
          .lon = array(from.lon),
          .ids = array(from.ids),
          .area = array(from.area),
          .unstructured_size = from.unstructured_size,
          .first_index = from.first_index,
          .cell_lat = array(from.cell_lat),
          .cell_lon = array(from.cell_lon),
          .mesh_ids = array(from.mesh_ids),
          .mesh_lat = array(from.mesh_lat),
          .mesh_lon = array(from.mesh_lon),
          .corner_lat = array(from.corner_lat),
          .corner_lon = array(from.corner_lon),
          .landfrac = array(from.landfrac)};
}

Subgrid subgrid(const landio_subgrid* given) {
  const auto from = loaded(given, "landio_subgrid");
  return {.parent = array(from.parent),
          .weight = array(from.weight),
          .type = array(from.type),
          .active = array(from.active),
          .weight_in_cell = array(from.weight_in_cell),
          .first_index = from.first_index,
          .changing_type = array(from.changing_type)};
}

AxisOptions options(const landio_axis_options* given) {
  const auto from = loaded(given, "landio_axis_options");
  return {.units = text(from.units),
          .long_name = text(from.long_name),
          .positive = text(from.positive),
          .bounds = array(from.bounds)};
}

FieldOptions options(const landio_field_options* given) {
  if (given == nullptr) return {};
  const auto from = loaded(given, "landio_field_options");
  FieldOptions result{.units = text(from.units),
                      .long_name = text(from.long_name),
                      .standard_name = text(from.standard_name),
                      .default_on = flag(from.default_on),
                      .column_scale = array(from.column_scale),
                      .layers_present = array(from.layers_present),
                      .absent_as_zero = flag(from.absent_as_zero),
                      .on_grid = flag(from.on_grid)};
  if (from.missing_value != nullptr) result.missing_value = *from.missing_value;
  if (from.avgflag != nullptr) result.avgflag = from.avgflag;
  if (from.landunit_mask != nullptr) result.landunit_mask = from.landunit_mask;
  return result;
}

StateOptions options(const landio_state_options* given) {
  const auto from = loaded(given, "landio_state_options");
  return {.units = text(from.units),
          .long_name = text(from.long_name),
          .optional = flag(from.optional),
          .former_names = texts(from.former_names)};
}

GetOptions options(const landio_get_options* given) {
  return {.former_names = texts(loaded(given, "landio_get_options").former_names)};
}

PutOptions options(const landio_put_options* given) {
  const auto from = loaded(given, "landio_put_options");
  return {.units = text(from.units),
          .long_name = text(from.long_name),
          .shape_only = flag(from.shape_only),
          .points_last = flag(from.points_last)};
}

landio_axis exported(const Axis& axis) {
  return {axis.id, axis.size};
}

landio_date exported(const Date& date) {
  return {date.year, date.month, date.day, date.second};
}

landio_clock exported(const Clock& clock) {
  return {.struct_size = sizeof(landio_clock),
          .calendar = static_cast<landio_calendar>(clock.calendar),
          .start = exported(clock.start),
          .dt = clock.dt.count(),
          .reference = exported(clock.reference.value_or(clock.start))};
}

landio_timers exported(const Timers& timers) {
  return {.struct_size = sizeof(landio_timers),
          .sample_seconds = timers.sample_seconds,
          .exchange_seconds = timers.exchange_seconds,
          .write_seconds = timers.write_seconds,
          .read_seconds = timers.read_seconds,
          .verify_seconds = timers.verify_seconds,
          .compress_seconds = timers.compress_seconds,
          .bytes_written = timers.bytes_written,
          .bytes_read = timers.bytes_read,
          .wait_seconds = timers.wait_seconds};
}

}  // namespace landio::c
