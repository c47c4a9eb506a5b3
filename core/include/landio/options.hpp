#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "landio/array.hpp"

// Set these structs' members by name. New members are added at the end, with defaults.
namespace landio {

/// The horizontal grid, and the cells of it that this rank owns. All of it is copied.
struct Grid {
  /// Degrees. Structured: the whole axes, ocean included. Unstructured: one per owned cell.
  Array lat{};
  Array lon{};
  /// Each owned cell's place in the grid: `row * lon.size() + column + first_index`. Any order.
  Array ids{};
  Array area{};  ///< km^2, one per owned cell. Optional.
  /// The number of grid points, ocean included, of an unstructured grid; 0 if structured.
  std::int64_t unstructured_size = 0;
  std::int64_t first_index = 0;  ///< The id of the grid's first point.
  /// Optional, for a structured grid whose centres are not just those of its rows and columns:
  /// one per owned cell.
  Array cell_lat{};
  Array cell_lon{};
  /// Optional, so that history files can be remapped. Each grid point, ocean included, is given by
  /// exactly one rank, which need not own it. Of a structured grid, one point of each row and one
  /// of each column are enough.
  Array mesh_ids{};
  Array mesh_lat{};  ///< The centre of each of `mesh_ids`.
  Array mesh_lon{};
  Array corner_lat{};  ///< As `[point][corner]`, anticlockwise. Repeat a corner to fill a row.
  Array corner_lon{};
  /// Each owned cell's share of land, from 0 to 1, for totals and means over cells. Optional.
  Array landfrac{};
};

/// One level below the gridcell, with one value per point that this rank holds. A cell's points
/// may be scattered in memory; their order among themselves is their order in files and in sums.
struct Subgrid {
  Array parent{};  ///< Local index into the nearest level above that was added. Copied.
  Array weight{};  ///< Share of the parent. Borrowed, and read at every step.
  Array type{};    ///< Integer type code. Optional, copied. Landunit masks need it.
  Array active{};  ///< Optional, borrowed. Points under an inactive parent are inactive too.
  /// Share of the cell. Optional, borrowed. Without it, the product of the weights is used.
  Array weight_in_cell{};
  std::int64_t first_index = 0;  ///< What `parent` holds for the first point above.
  /// In place of `type`, for a host that retypes points while it runs. Borrowed. A restart's types
  /// may then differ.
  Array changing_type{};
};

struct AxisOptions {
  std::string units{};
  std::string long_name{};
  std::string positive{};  ///< For a vertical axis, the way its coordinates grow: up or down.
  Array bounds{};          ///< The layers' edges, one more than the coordinates. Optional, copied.
};

struct FieldOptions {
  std::string units{};
  std::string long_name{};
  std::string standard_name{};
  std::string avgflag = "A";  ///< A flag of docs/history.md, such as X or SUM.
  bool default_on = true;     ///< Whether tape 1 holds it without being asked.
  /// The landunits that count in a cell's mean: unity (all), natveg, veg, ice, nonurb, lake,
  /// veg_plus_lake, or type codes such as "1 2 5".
  std::string landunit_mask = "unity";
  /// One factor per column, applied when averaging above the column (urban scaling). Borrowed.
  Array column_scale{};
  /// Per point, how many layers exist. n >= 0: the first n. -n, like ELM's `snl`: the last n,
  /// which are written where `hist_layers` says. Borrowed.
  Array layers_present{};
  bool absent_as_zero = false;  ///< Absent layers count as 0 rather than as missing.
  bool on_grid = false;  ///< A field of the gridcell level that vector tapes show on the grid too.
  /// Marks missing samples of this field, in place of Recorder::set_missing_value's.
  std::optional<double> missing_value{};
};

struct StateOptions {
  std::string units{};
  std::string long_name{};

  /// A continue run keeps the array's values if the restart lacks it, instead of failing.
  bool optional = false;
  std::vector<std::string> former_names{};  ///< Tried in order if the restart lacks the name.
};

struct GetOptions {
  std::vector<std::string> former_names{};  ///< Tried in order if the restart lacks the name.
};

struct PutOptions {
  std::string units{};
  std::string long_name{};
  /// Announces the variable, and reads no value. Put it again after begin_restart().
  bool shape_only = false;
  bool points_last = false;  ///< The file has (axes, point) rather than (point, axes).
};

enum class StartType { startup = 0, continue_run = 1, branch = 2 };

enum class Severity { note = 0, warning = 1, error = 2 };

/// Gets one message per call, without a final newline, on rank 0 and the caller's thread. The one
/// exception: a rank whose I/O failed while others are stuck in MPI-IO reports that itself.
using LogSink = std::function<void(Severity, std::string_view)>;

/// This rank's totals since the Recorder was made.
struct Timers {
  double sample_seconds = 0;
  double exchange_seconds = 0;  ///< Packing values and moving them between owners and writers.
  double write_seconds = 0;
  double read_seconds = 0;
  double verify_seconds = 0;  ///< Syncing restarts and reading them back.
  double compress_seconds = 0;
  std::int64_t bytes_written = 0;
  std::int64_t bytes_read = 0;
  double wait_seconds = 0;  ///< For slower ranks to reach the same call.
};

}  // namespace landio
