#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "landio/array.hpp"
#include "landio/clock.hpp"
#include "landio/config.hpp"
#include "landio/domain.hpp"
#include "landio/error.hpp"
#include "landio/mpi_comm.h"
#include "landio/options.hpp"

namespace landio {

/// Where a continue or branch run takes up.
struct ResumePoint {
  Clock clock{};
  std::int64_t nstep = 0;
  Date now{};
};

/// The clock of the restart that `config` resumes, or nothing for a startup run. Collective.
std::optional<ResumePoint> resume_point(MPI_Comm comm, const Config& config);

/// Writes one land model's history and restart files.
///
/// Every rank makes the same calls. Calls marked "collective" communicate, and throw the same
/// Error on all ranks. The others never communicate: a mistake in one is kept, and thrown on all
/// ranks by the next collective call that can fail. Only one thread of a process may be inside
/// landio at a time, since NetCDF is not thread-safe.
class Recorder {
 public:
  /// Collective. A continue or branch run takes its start and reference dates from the restart;
  /// `clock` must then agree with it on calendar and dt. Without `log`, notes go to standard
  /// output and warnings to standard error.
  Recorder(MPI_Comm comm, const Config& config, const Clock& clock, LogSink log = {});
  Recorder(Recorder&&) noexcept;
  Recorder& operator=(Recorder&&) noexcept;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  /// Closes if close() was not called, without a final restart, and logs any error. While an
  /// exception unwinds the stack it only waits for records already handed to `pio_async`, since
  /// other ranks may not be here.
  ~Recorder();

  // Layouts, for hosts with none of their own.

  /// Which of `land_cells` cells, numbered from 0, this rank owns, in memory order.
  [[nodiscard]] std::vector<std::int64_t> deal_cells(std::int64_t land_cells) const;
  /// Collective. Reads CIME's domain file, an ESMF mesh or a SCRIP grid, and deals out its land.
  [[nodiscard]] Domain read_domain(const std::string& path) const;

  // Describing the model, before start(). Describing a thing again in the same way does nothing.

  void set_grid(const Grid& grid);
  void add_level(Level level, const Subgrid& subgrid);
  /// Names a type code of a level, in up to 256 bytes, for maps by type. These have the codes that
  /// points have at start(), and with `changing_type` every named code too.
  void name_type(Level level, std::int32_t code, std::string_view name);
  /// A ragged set whose counts never change, such as a block of cohort slots in each cell. It needs
  /// no put_counts() or get_counts(), and files do not hold its counts, which are copied.
  void add_items(std::string_view items, Level level, const Array& counts);
  /// An array's axes may have up to 2^24 positions together. An axis that is added after start()
  /// is in restarts only. One that was added by its size may get its coordinates later.
  Axis add_axis(std::string_view name, std::int64_t size);
  Axis add_axis(std::string_view name, const Array& coordinates, const AxisOptions& options = {});
  /// The host's own mark of a missing value, such as -9999 or NaN, in all fields, constants and
  /// interpolated state. `missing` and `missing_int` count too, and history files hold those.
  void set_missing_value(double value);
  /// A history field. `values` is borrowed, and read at every step.
  void add_field(std::string_view name, Level level, const Array& values,
                 const FieldOptions& options = {});
  /// A field without a time axis, averaged to cells and put in every history file. Borrowed.
  /// It may also be global. `avgflag`, `default_on` and `on_grid` must keep their defaults.
  void add_constant(std::string_view name, Level level, const Array& values,
                    const FieldOptions& options = {});
  /// Restart state. `values` is borrowed: saved at each restart, and overwritten by start().
  void add_state(std::string_view name, Level level, const Array& values,
                 const StateOptions& options = {});
  /// A global attribute of history and `.r.` files; after start(), of `.r.` files only.
  /// "VARIABLE:NAME" is an attribute of that variable of `.r.` files, such as "H2OSNO:_FillValue".
  /// "VARIABLE:interpinic_flag" may be "skip", for state that an interpolation must leave alone,
  /// and "VARIABLE:per_layer" "amount" or "value", for how it goes to other layers.
  /// A later value replaces an earlier one.
  void set_attribute(std::string_view name, std::string_view text);
  void set_attribute(std::string_view name, int value);
  void set_attribute(std::string_view name, double value);
  /// Any integer is stored in 32 bits if it fits. Larger ones need the default `pio_netcdf_format`.
  void set_attribute(std::string_view name, std::int64_t value);
  void set_attribute(std::string_view name, std::uint64_t value);
  template <std::integral T>
  void set_attribute(std::string_view name, T value) {
    using Widest = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    set_attribute(name, static_cast<Widest>(value));
  }

  /// Collective. Opens the restart being resumed, if any, before fields and state are added; the
  /// grid, its levels and add_items() come first. From then on the `get` calls read ahead and
  /// communicate only once per few megabytes, so a wrong array may be reported by a later call.
  void open_restart();
  /// Collective. Checks the configuration and the description, and restores state.
  void start();

  // Reading from the restart being resumed, between start() or open_restart() and the first step,
  // in any order. Each `get` is collective, and returns false, changing nothing, if the name is not
  // there, or if the run interpolates and that state is to be left alone.

  /// The lengths of a variable's dimensions, slowest first, or the length of a dimension.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> restart_shape(std::string_view name) const;
  /// A global attribute. Numbers come as text that loses no digit, with spaces between them.
  [[nodiscard]] std::optional<std::string> restart_attribute(std::string_view name) const;
  bool get(std::string_view name, Level level, const Array& values, const GetOptions& options = {});
  /// How many items of the ragged set `items` each point has. Call it before get_items().
  bool get_counts(std::string_view items, Level level, const Array& counts);
  bool get_items(std::string_view name, std::string_view items, const Array& values,
                 const GetOptions& options = {});

  // Copying into the coming restart. A later put of the same name replaces an earlier one.

  void put(std::string_view name, Level level, const Array& values, const PutOptions& options = {});
  /// Declares a ragged set, such as cohorts, with `counts[p]` items at point p.
  void put_counts(std::string_view items, Level level, const Array& counts);
  /// One value per item: all items of the first point in memory, then those of the next.
  void put_items(std::string_view name, std::string_view items, const Array& values,
                 const PutOptions& options = {});

  /// Collective. Begins the restart set that write_restart() will commit. Until then each put is
  /// collective, must be of a variable announced with `shape_only`, and streams to the file, so
  /// that no copy of the state is kept. Its mistakes are thrown by write_restart().
  void begin_restart();

  // Running.

  /// Whether the next step() will write a restart, by `restart_option`. Never true for `end`.
  [[nodiscard]] bool restart_due() const;
  /// Collective. Samples step `n`, which must be nstep() + 1, then writes what is due.
  /// Step 0 of a startup run is ignored, unless `conventions` is `elm`.
  void step(std::int64_t n);
  /// Collective. Commits a restart set for the last step and points the pointer file at it. It is
  /// refused after a refused step, or if state of the last set is missing and the attribute
  /// "NAME:dropped" is not set.
  void write_restart();
  /// Collective. Writes the state alone to `path`, for use as `finidat` or `nrevsn`. A run that
  /// interpolates may also put and call this between open_restart() and start(): the state and the
  /// copies are then interpolated first.
  void write_restart(const std::string& path);
  /// Collective. Waits for records that `pio_async` is still writing.
  void flush();
  /// Collective. Finishes all files. An unfinished interval is not written. This is where
  /// `restart_option: end` and `restart_at_end` write, unless the last step or restart was refused,
  /// so put before it.
  void close();

  // Inquiries.

  [[nodiscard]] StartType start_type() const;
  /// The last step taken; after start(), the step that the run resumes from.
  [[nodiscard]] std::int64_t nstep() const;
  /// The end of step nstep().
  [[nodiscard]] Date now() const;
  /// The history and restart files that this run has written to and kept, oldest first.
  [[nodiscard]] std::vector<std::string> files() const;
  [[nodiscard]] Timers timers() const;

 private:
  friend class CAccess;
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Such as "1.0.0".
const char* version();

}  // namespace landio
