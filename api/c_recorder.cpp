#include <algorithm>

#include "api/c_convert.hpp"
#include "api/c_handles.hpp"
#include "core/errors.hpp"

namespace c = landio::c;
using landio::Recorder;

namespace {

landio::LogSink c_log_sink(landio_log_sink log, void* context) {
  if (log == nullptr) return {};
  return [log, context](landio::Severity severity, std::string_view message) {
    log(context, static_cast<landio_severity>(severity), std::string(message).c_str());
  };
}

// Runs `action`, with the name of what it describes in front of any mistake.
template <class Action>
void describing(landio_recorder* io, const char* name, Action action) noexcept {
  c::locally(io, [&](Recorder& recorder) {
    try {
      action(recorder, c::text(name));
    } catch (const landio::Error& error) {
      landio::fail(error.kind(), "{}: {}", c::text(name), error.what());
    }
  });
}

// A mistake in the arguments is kept, for `get` to raise on all ranks.
template <class Get>
landio_status getting(landio_recorder* io, const char* name, landio_level level,
                      const landio_array& values, const landio_get_options* options, bool* found,
                      landio_error** error, Get get) noexcept {
  if (found != nullptr) *found = false;
  landio::Level checked_level{};
  landio::Array checked_values;
  landio::GetOptions checked_options;
  describing(io, name, [&](Recorder&, const char*) {
    // First, since the names decide whether the get communicates.
    checked_options = c::options(options);
    checked_level = c::level(level);
    checked_values = c::array(values);
  });
  return c::collectively(io, error, [&](Recorder& recorder) {
    const bool result =
        std::invoke(get, recorder, c::text(name), checked_level, checked_values, checked_options);
    if (found != nullptr) *found = result;
  });
}

// A put may be collective, so it is made even after a mistake in the arguments.
template <class Put>
void putting(landio_recorder* io, const char* name, landio_level level, const landio_array& values,
             const landio_put_options* options, Put put) noexcept {
  landio::Level checked_level{};
  landio::Array checked_values;
  landio::PutOptions checked_options;
  describing(io, name, [&](Recorder&, const char*) {
    checked_level = c::level(level);
    checked_values = c::array(values);
    checked_options = c::options(options);
  });
  c::locally(io, [&](Recorder& recorder) {
    std::invoke(put, recorder, c::text(name), checked_level, checked_values, checked_options);
  });
}

}  // namespace

const char* landio_version() {
  return landio::version();
}

landio_status landio_resume_point(MPI_Comm comm, const landio_config* config, bool* found,
                                  landio_clock* clock, int64_t* nstep, landio_date* now,
                                  landio_error** error) {
  if (found != nullptr) *found = false;
  return c::status_of(comm, error, [&] {
    const landio::Communicator ranks(comm);
    landio::Config source;
    ranks.together([&] { source = c::config(config); });
    const auto point = landio::resume_point(ranks.handle(), source);
    if (!point) return;
    ranks.together([&] { c::store(c::exported(point->clock), clock, "landio_clock"); });
    if (found != nullptr) *found = true;
    if (nstep != nullptr) *nstep = point->nstep;
    if (now != nullptr) *now = c::exported(point->now);
  });
}

landio_status landio_create(landio_recorder** io, MPI_Comm comm, const landio_config* config,
                            const landio_clock* clock, landio_log_sink log, void* log_context,
                            landio_error** error) {
  if (io != nullptr) *io = nullptr;
  return c::status_of(comm, error, [&] {
    const landio::Communicator ranks(comm);
    landio::Config source;
    landio::Clock host_clock;
    ranks.together([&] {
      if (io == nullptr) {
        landio::fail(landio::ErrorKind::usage, "landio_create needs a place to store the recorder");
      }
      source = c::config(config);
      host_clock = c::clock(clock);
    });
    *io = new landio_recorder{Recorder(comm, source, host_clock, c_log_sink(log, log_context))};
  });
}

void landio_destroy(landio_recorder* io) {
  delete io;
}

void landio_set_grid(landio_recorder* io, const landio_grid* grid) {
  c::locally(io, [&](Recorder& recorder) { recorder.set_grid(c::grid(grid)); });
}

void landio_add_level(landio_recorder* io, landio_level level, const landio_subgrid* subgrid) {
  c::locally(io,
             [&](Recorder& recorder) { recorder.add_level(c::level(level), c::subgrid(subgrid)); });
}

void landio_name_type(landio_recorder* io, landio_level level, int32_t code, const char* name) {
  describing(io, name, [&](Recorder& recorder, const char* text) {
    recorder.name_type(c::level(level), code, text);
  });
}

void landio_add_items(landio_recorder* io, const char* items, landio_level level,
                      landio_array counts) {
  describing(io, items, [&](Recorder& recorder, const char* text) {
    recorder.add_items(text, c::level(level), c::array(counts));
  });
}

landio_axis landio_add_axis(landio_recorder* io, const char* name, int64_t size) {
  landio::Axis axis;
  describing(io, name,
             [&](Recorder& recorder, const char* text) { axis = recorder.add_axis(text, size); });
  return c::exported(axis);
}

landio_axis landio_add_axis_coordinates(landio_recorder* io, const char* name,
                                        landio_array coordinates,
                                        const landio_axis_options* options) {
  landio::Axis axis;
  describing(io, name, [&](Recorder& recorder, const char* text) {
    axis = recorder.add_axis(text, c::array(coordinates), c::options(options));
  });
  return c::exported(axis);
}

void landio_set_missing_value(landio_recorder* io, double value) {
  c::locally(io, [&](Recorder& recorder) { recorder.set_missing_value(value); });
}

void landio_add_field(landio_recorder* io, const char* name, landio_level level,
                      landio_array values, const landio_field_options* options) {
  describing(io, name, [&](Recorder& recorder, const char* text) {
    recorder.add_field(text, c::level(level), c::array(values), c::options(options));
  });
}

void landio_add_constant(landio_recorder* io, const char* name, landio_level level,
                         landio_array values, const landio_field_options* options) {
  describing(io, name, [&](Recorder& recorder, const char* text) {
    recorder.add_constant(text, c::level(level), c::array(values), c::options(options));
  });
}

void landio_add_state(landio_recorder* io, const char* name, landio_level level,
                      landio_array values, const landio_state_options* options) {
  describing(io, name, [&](Recorder& recorder, const char* text) {
    recorder.add_state(text, c::level(level), c::array(values), c::options(options));
  });
}

void landio_set_attribute_text(landio_recorder* io, const char* name, const char* text) {
  c::locally(io, [&](Recorder& recorder) { recorder.set_attribute(c::text(name), c::text(text)); });
}

void landio_set_attribute_int(landio_recorder* io, const char* name, int value) {
  c::locally(io, [&](Recorder& recorder) { recorder.set_attribute(c::text(name), value); });
}

void landio_set_attribute_int64(landio_recorder* io, const char* name, int64_t value) {
  c::locally(io, [&](Recorder& recorder) { recorder.set_attribute(c::text(name), value); });
}

void landio_set_attribute_double(landio_recorder* io, const char* name, double value) {
  c::locally(io, [&](Recorder& recorder) { recorder.set_attribute(c::text(name), value); });
}

landio_status landio_open_restart(landio_recorder* io, landio_error** error) {
  return c::collectively(io, error, [](Recorder& recorder) { recorder.open_restart(); });
}

landio_status landio_start(landio_recorder* io, landio_error** error) {
  return c::collectively(io, error, [](Recorder& recorder) { recorder.start(); });
}

int landio_restart_shape(landio_recorder* io, const char* name, int64_t* lengths, int capacity) {
  return c::asked(io, -1, [&](const Recorder& recorder) {
    const auto shape = recorder.restart_shape(c::text(name));
    if (!shape) return -1;
    const auto count = static_cast<int>(shape->size());
    if (lengths != nullptr) std::copy_n(shape->begin(), std::min(count, capacity), lengths);
    return count;
  });
}

const char* landio_restart_attribute(landio_recorder* io, const char* name) {
  return c::asked<const char*>(io, nullptr, [&](const Recorder& recorder) {
    io->attribute = recorder.restart_attribute(c::text(name));
    return io->attribute ? io->attribute->c_str() : nullptr;
  });
}

landio_status landio_get(landio_recorder* io, const char* name, landio_level level,
                         landio_array values, bool* found, landio_error** error) {
  return landio_get_with_options(io, name, level, values, nullptr, found, error);
}

landio_status landio_get_with_options(landio_recorder* io, const char* name, landio_level level,
                                      landio_array values, const landio_get_options* options,
                                      bool* found, landio_error** error) {
  return getting(io, name, level, values, options, found, error, &Recorder::get);
}

landio_status landio_get_counts(landio_recorder* io, const char* items, landio_level level,
                                landio_array counts, bool* found, landio_error** error) {
  return getting(io, items, level, counts, nullptr, found, error,
                 [](Recorder& recorder, const char* text, landio::Level on, const auto& into,
                    const auto&) { return recorder.get_counts(text, on, into); });
}

landio_status landio_get_items(landio_recorder* io, const char* name, const char* items,
                               landio_array values, bool* found, landio_error** error) {
  return landio_get_items_with_options(io, name, items, values, nullptr, found, error);
}

landio_status landio_get_items_with_options(landio_recorder* io, const char* name,
                                            const char* items, landio_array values,
                                            const landio_get_options* options, bool* found,
                                            landio_error** error) {
  return getting(
      io, name, LANDIO_GLOBAL, values, options, found, error,
      [&](Recorder& recorder, const char* text, auto, const auto& into, const auto& how) {
        return recorder.get_items(text, c::text(items), into, how);
      });
}

void landio_put(landio_recorder* io, const char* name, landio_level level, landio_array values,
                const landio_put_options* options) {
  putting(io, name, level, values, options, &Recorder::put);
}

void landio_put_counts(landio_recorder* io, const char* items, landio_level level,
                       landio_array counts) {
  describing(io, items, [&](Recorder& recorder, const char* text) {
    recorder.put_counts(text, c::level(level), c::array(counts));
  });
}

void landio_put_items(landio_recorder* io, const char* name, const char* items, landio_array values,
                      const landio_put_options* options) {
  putting(io, name, LANDIO_GLOBAL, values, options,
          [&](Recorder& recorder, const char* text, auto, const auto& from, const auto& how) {
            recorder.put_items(text, c::text(items), from, how);
          });
}

landio_status landio_begin_restart(landio_recorder* io, landio_error** error) {
  return c::collectively(io, error, [](Recorder& recorder) { recorder.begin_restart(); });
}

bool landio_restart_due(landio_recorder* io) {
  return c::asked(io, false, &Recorder::restart_due);
}

landio_status landio_step(landio_recorder* io, int64_t n, landio_error** error) {
  return c::collectively(io, error, [n](Recorder& recorder) { recorder.step(n); });
}

landio_status landio_write_restart(landio_recorder* io, const char* path, landio_error** error) {
  return c::collectively(io, error, [path](Recorder& recorder) {
    if (path == nullptr) {
      recorder.write_restart();
    } else {
      recorder.write_restart(path);
    }
  });
}

landio_status landio_flush(landio_recorder* io, landio_error** error) {
  return c::collectively(io, error, [](Recorder& recorder) { recorder.flush(); });
}

landio_status landio_close(landio_recorder* io, landio_error** error) {
  return c::collectively(io, error, [](Recorder& recorder) { recorder.close(); });
}

landio_start_type landio_start_type_of(landio_recorder* io) {
  return static_cast<landio_start_type>(c::asked(io, landio::StartType{}, &Recorder::start_type));
}

int64_t landio_nstep(landio_recorder* io) {
  return c::asked(io, int64_t{0}, &Recorder::nstep);
}

landio_date landio_now(landio_recorder* io) {
  return c::exported(c::asked(io, landio::Date{0, 0, 0, 0}, &Recorder::now));
}

const char* const* landio_files(landio_recorder* io) {
  static constexpr const char* none = nullptr;
  return c::asked(io, &none, [&](const Recorder& recorder) {
    io->files = recorder.files();
    io->file_list.clear();
    for (const auto& path : io->files) io->file_list.push_back(path.c_str());
    io->file_list.push_back(nullptr);
    return io->file_list.data();
  });
}

void landio_timers_of(landio_recorder* io, landio_timers* timers) {
  c::locally(io, [&](const Recorder& recorder) {
    c::store(c::exported(recorder.timers()), timers, "landio_timers");
  });
}
