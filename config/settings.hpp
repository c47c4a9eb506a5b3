#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/attributes.hpp"
#include "config/conventions.hpp"
#include "config/define/expression.hpp"
#include "config/define/groups.hpp"
#include "core/file_format.hpp"
#include "core/period.hpp"
#include "core/reduction.hpp"
#include "landio/options.hpp"

namespace landio {

/// "file:line" of each key that the user set, by its lower-case name without tape number.
using KeyPlaces = std::map<std::string, std::string>;

/// An entry of `hist_fincl` or `hist_fexcl`.
struct FieldRequest {
  std::string name;  ///< May hold the wildcards `*` and `?`.
  std::optional<Reduction> reduction;
  std::string where;
};

/// Degrees. West may exceed east, for a box across the date line.
struct Region {
  double south = -90;
  double north = 90;
  double west = 0;
  double east = 360;
};

/// An entry of `hist_keepbits`. A lone number is that of the pattern `*`.
struct Rounding {
  std::string name;
  int bits = 0;
};

/// Either end may be open.
struct DateSpan {
  std::optional<Date> from{};
  std::optional<Date> to{};
};

/// A coordinate with one value, such as a height of 2 m.
struct ScalarCoordinate {
  std::string name;
  GivenAttribute value{};        ///< A number or text.
  std::vector<double> bounds{};  ///< None, or two.
  GivenAttributes attributes{};
};

/// Another name for a field's axis of layers or types.
struct AxisNaming {
  std::string name;
  std::string labels{};  ///< The variable that holds the types' names.
  GivenAttributes attributes{};
};

/// An entry of `hist_define`.
struct Definition {
  std::string name;
  std::string where;  ///< How a message about it begins.
  std::optional<Expression> expression{};
  std::optional<std::string> units{};
  std::optional<std::string> long_name{};
  std::optional<std::string> standard_name{};
  std::optional<Reduction> reduction{};
  GivenAttributes attributes{};
  std::vector<ScalarCoordinate> scalars{};
  std::optional<AxisNaming> axis{};
};

/// A reduction over cells, in the order of the words of `hist_reduce`.
enum class OverCells { total, mean, zonal_mean };
inline constexpr std::array over_cells_words{"total", "mean", "zonal_mean"};

struct TapeSettings {
  Period period{};                    ///< hist_nhtfrq
  std::int64_t records_per_file = 1;  ///< hist_mfilt
  std::optional<Period> file_period;  ///< hist_mfilt in words; records are then unbounded.
  std::optional<Period> diurnal;      ///< The width of the daily cycle's bins.
  DateSpan dates;
  std::int32_t utc_offset = 0;         ///< hist_utc_offset, in seconds.
  bool double_precision = false;       ///< hist_ndens
  bool gridded = true;                 ///< hist_dov2xy
  std::optional<Level> vector_level;   ///< hist_type1d_pertape
  std::optional<Reduction> reduction;  ///< hist_avgflag_pertape
  std::vector<FieldRequest> include;
  std::vector<FieldRequest> exclude;
  std::string sites;  ///< Path of the CSV file; empty for none.
  std::optional<Region> region;
  std::optional<Level> by_type;
  std::vector<std::string> by_groups;   ///< hist_by_type, if it names groups.
  std::optional<OverCells> over_cells;  ///< hist_reduce
  bool split = false;
  std::string map;  ///< Path of the weights file; empty for none.
  int deflate = 0;
  std::vector<Rounding> keepbits;
  std::optional<double> fill_value;
  std::vector<AttributeSource> attribute_sources;  ///< hist_attributes
  GivenAttributes attributes;                      ///< Of all those, after read_named_files().
  std::string file_name;  ///< Of a finished file, with its braces; empty for landio's own.
  /// The run's. But an archive wants CF, so a tape with final names has landio's.
  Conventions conventions = all_conventions.front();
  bool stamp_at_end = false;  ///< hist_time_stamp, or else those conventions' default.
  KeyPlaces places;
};

/// These are part of the file formats.
std::string format_word(const DateSpan& span);
std::string format_word(const std::vector<Rounding>& keepbits);

struct RestartSchedule {
  enum class Kind {
    none,
    every,     ///< `period` after the start of this run segment: nsteps ... nyears.
    calendar,  ///< At the calendar's boundaries of `period`: monthly, yearly.
    end,       ///< At close.
  };
  Kind kind = Kind::none;
  Period period{};
};

enum class Decomposition { round_robin, block };

/// The configuration, checked and with defaults filled in.
struct Settings {
  std::string caseid = "case";
  std::string component = "elm";
  std::string inst_suffix;
  std::string output_dir = ".";
  StartType start_type = StartType::startup;
  std::string finidat;  ///< Or finidat_interp_source, which also sets `use_init_interp`.
  bool use_init_interp = false;
  bool single_column = false;
  std::string finidat_interp_source;
  std::string finidat_interp_dest;  ///< Empty unless the run interpolates.
  std::string nrevsn;               ///< With ".nc" added if it was missing.
  bool brnch_retain_casename = false;
  bool overwrite = false;
  bool under_cime = false;  ///< workflow
  Conventions conventions = all_conventions.front();

  Decomposition decomposition = Decomposition::round_robin;
  int nsegspc = 20;
  int clump_pproc = 1;

  RestartSchedule restart;
  std::string rpntdir;  ///< Empty: output_dir.
  std::string rpntfil = "rpointer.lnd";
  std::optional<int> restart_keep;
  bool restart_verify = true;
  bool restart_at_end = false;
  bool restart_dated_pointers = false;
  std::string resume_date;  ///< As file_stamp() gives it, or empty.

  std::optional<StoreKind> pio_typename;
  std::optional<int> pio_numiotasks;
  std::optional<int> pio_stride;
  FileFormat format = FileFormat::cdf5;
  std::optional<std::int64_t> pio_buffer_size_limit;  ///< 1 KiB to 1 GiB.
  std::map<std::string, std::string> pio_hints;
  bool pio_async = false;
  int pio_error_timeout = 60;  ///< Seconds that a rank whose I/O failed waits for the others.

  /// By tape number, from 1. Tape 1 is always there.
  std::map<int, TapeSettings> tapes{{1, {}}};
  std::vector<TypeGroup> groups;        ///< hist_groups
  std::vector<Definition> definitions;  ///< hist_define
  std::string definitions_file;         ///< Where those are from, if not the configuration.
  bool hist_empty_htapes = false;
  bool hist_all_fields = false;
  bool hist_fields_list_file = false;
  bool vars_1dwt_w_time = false;
  bool stamp_at_end = false;        ///< hist_time_stamp
  bool layers_in_place = false;     ///< hist_layers
  bool abort_on_nonfinite = false;  ///< hist_nonfinite

  KeyPlaces places;
};

/// Whether a tape of `settings` lists fields or gets the default ones.
inline bool asks_for_fields(const Settings& settings, int tape) {
  return !settings.tapes.at(tape).include.empty() || (tape == 1 && !settings.hist_empty_htapes);
}

inline bool restarts_at_end(const Settings& settings) {
  return settings.restart_at_end || settings.restart.kind == RestartSchedule::Kind::end;
}

/// For a message: a user of CIME cannot set the keys that the host model gives.
inline std::string_view advice(const Settings& settings, std::string_view plain,
                               std::string_view under_cime) {
  return settings.under_cime ? under_cime : plain;
}

/// Where `key` was set, or "" if it was not.
inline std::string place_of(const KeyPlaces& places, const std::string& key) {
  const auto found = places.find(key);
  return found == places.end() ? std::string() : found->second;
}

}  // namespace landio
