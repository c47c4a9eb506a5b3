#include <array>

#include "config/define/definitions.hpp"
#include "config/keys.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

using Value = const Yaml&;
using Target = const KeyTarget&;

constexpr int max_ranks = 100'000'000;

int as_int(Value value, int lowest, int highest) {
  return static_cast<int>(as_integer(value, lowest, highest));
}

std::string as_required_name(Value value) {
  std::string name = as_file_name_part(value);
  if (name.empty() || name == "." || name == "..") reject(value, "a name");
  return name;
}

template <bool Settings::*member>
void read_switch(Value value, Target to) {
  to.run.*member = as_logical(value);
}

void read_output_dir(Value value, Target to) {
  const std::string path = as_output_path(value);
  if (!path.empty()) to.run.output_dir = path;
}

void read_start_type(Value value, Target to) {
  to.run.start_type = as_choice<StartType>(value, {{"startup", StartType::startup},
                                                   {"continue", StartType::continue_run},
                                                   {"branch", StartType::branch}});
}

void read_nrevsn(Value value, Target to) {
  to.run.nrevsn = as_path(value);
  if (!to.run.nrevsn.empty() && !to.run.nrevsn.ends_with(".nc")) to.run.nrevsn += ".nc";
}

void read_decomposition(Value value, Target to) {
  const std::string word = to_lower(value.text);
  if (word == "graph_partitioning" || word == "moab") {
    fail(ErrorKind::config,
         "landio does not do {}; use round_robin or simple, or let the host bring its own cells",
         word);
  }
  to.run.decomposition =
      as_choice<Decomposition>(value, {{"round_robin", Decomposition::round_robin},
                                       {"simple", Decomposition::block},
                                       {"block", Decomposition::block}});
}

// The period is one unit here; restart_n multiplies it once both keys are read.
void read_restart_option(Value value, Target to) {
  using Kind = RestartSchedule::Kind;
  constexpr std::string_view options =
      "none, nsteps, nseconds, nminutes, nhours, ndays, nmonths, nyears, monthly, yearly or end";
  const std::string word = to_lower(as_text(value, options));
  const auto unit = word.starts_with('n') ? unit_named(word.substr(1)) : std::nullopt;
  if (unit) {
    to.run.restart = {Kind::every, *unit};
  } else if (word == "monthly" || word == "yearly") {
    to.run.restart = {Kind::calendar, {Period::Unit::months, word == "monthly" ? 1 : 12}};
  } else if (word == "end") {
    to.run.restart.kind = Kind::end;
  } else if (word == "date") {
    fail(ErrorKind::config,
         "landio does not restart at a date; use ndays, or let the host call write_restart");
  } else if (word != "none" && word != "never") {
    reject(value, options);
  }
}

void read_restart_keep(Value value, Target to) {
  if (to_lower(value.text) != "all") to.run.restart_keep = as_int(value, 1, max_count);
}

void read_format(Value value, Target to) {
  to.run.format = as_choice<FileFormat>(value, {{"64bit_data", FileFormat::cdf5},
                                                {"64bit_offset", FileFormat::cdf2},
                                                {"classic", FileFormat::cdf1}});
}

// MPI_Info_set ends the job on an empty or long key or value. These are Open MPI's limits.
void read_hints(Value value, Target to) {
  if (value.kind != Yaml::Kind::map) reject(value, "a mapping such as {striping_factor: 8}");
  std::map<std::string, std::string> hints;
  for (std::size_t i = 0; i < value.keys.size(); ++i) {
    const std::string name = as_text(value.keys[i]);
    const std::string text = as_text(value.items[i]);
    if (name.empty() || name.size() > 35 || name == "<<") {
      reject(value.keys[i], "a hint's name of 1 to 35 bytes");
    }
    if (text.empty() || text.size() > 255) reject(value.items[i], "a hint of 1 to 255 bytes");
    if (!hints.emplace(name, text).second) reject(value.keys[i], "each hint once");
  }
  to.run.pio_hints = std::move(hints);
}

void read_vector_level(Value value, Target to) {
  to.tape.vector_level = as_choice<Level>(value, {{"GRID", Level::gridcell},
                                                  {"TOPO", Level::topounit},
                                                  {"LAND", Level::landunit},
                                                  {"COLS", Level::column},
                                                  {"PFTS", Level::pft}});
}

void read_precision(Value value, Target to) {
  const auto code = whole_number_in(as_text(value, "1 (double) or 2 (float)")).value_or(0);
  if (code != 1 && code != 2) reject(value, "1 (double) or 2 (float)");
  to.tape.double_precision = code == 1;
}

void read_file_length(Value value, Target to) {
  const std::string expected = fmt::format(
      "a whole number of records from 1 to {}, or words such as '1 day', '1 month' or '10 years'",
      max_count);
  const std::string text = to_lower(as_text(value, expected));
  auto period = period_in(text);
  const std::int64_t records = period ? max_count : whole_number_in(text).value_or(0);
  if (records < 1 || records > max_count || (period && period->unit == Period::Unit::steps)) {
    reject(value, expected);
  }
  if (period && period->unit == Period::Unit::seconds) period->origin = Period::Origin::midnight;
  to.tape.records_per_file = records;
  to.tape.file_period = period;
}

void read_diurnal(Value value, Target to) {
  constexpr std::string_view expected = "a part of a day, such as '3 hours'";
  const auto bin = period_in(to_lower(as_text(value, expected)));
  if (!bin || bin->unit == Period::Unit::months) reject(value, expected);
  to.tape.diurnal = bin;
}

void read_included(Value value, Target to) {
  to.tape.include.push_back(as_field_request(value));
  to.tape.include.back().where = to.where;
}

void read_excluded(Value value, Target to) {
  FieldRequest request = as_field_request(value);
  if (request.reduction) reject(value, "a field's name without a flag");
  request.where = to.where;
  to.tape.exclude.push_back(std::move(request));
}

void read_defined(Value value, Target to) {
  read_definitions(value, to.where.substr(0, to.where.rfind(':')), to.run, to.findings);
}

void read_by_type(Value value, Target to) {
  to.tape.by_type = as_choice<Level>(
      value, {{"pft", Level::pft}, {"column", Level::column}, {"landunit", Level::landunit}});
}

void read_over_cells(Value value, Target to) {
  to.tape.over_cells = as_choice<OverCells>(value, {{"total", OverCells::total},
                                                    {"mean", OverCells::mean},
                                                    {"zonal_mean", OverCells::zonal_mean}});
}

void read_conventions(Value value, Target to) {
  std::vector<std::pair<std::string_view, Conventions>> choices;
  choices.reserve(all_conventions.size());
  for (const Conventions& row : all_conventions) choices.emplace_back(row.name, row);
  to.run.conventions = as_choice(value, choices);
}

constexpr auto whole_run = Key::Scope::run;
constexpr auto each_tape = Key::Scope::tape;

// A per-tape key whose default is "none" takes a blank as a place holder in its list.
constexpr auto key_table =
    std::to_array<Key>(
        {
            {"caseid", whole_run, "text", "`case`", "The first part of every file name.",
             [](Value v, Target to) { to.run.caseid = as_required_name(v); }},
            {"component", whole_run, "text", "`elm`", "The second part of every file name.",
             [](Value v, Target to) { to.run.component = as_required_name(v); }},
            {"inst_suffix", whole_run, "text", "none",
             "An ensemble member's mark, such as `_0001`, added to `component` and `rpntfil`.",
             [](Value v, Target to) { to.run.inst_suffix = as_file_name_part(v); }},
            {"output_dir", whole_run, "path", "`.`", "Where history and restart files go.",
             read_output_dir},
            {"start_type", whole_run, "word", "`startup`",
             "`startup`, `continue` (from the pointer file) or `branch` (from `nrevsn`).",
             read_start_type},
            {"finidat", whole_run, "path", "none",
             "A restart file that gives a startup run its state.",
             [](Value v, Target to) { to.run.finidat = as_path(v); }},
            {"use_init_interp", whole_run, "logical", "`false`",
             "[Interpolates](interpolation.md) `finidat`, which may then be of another grid.",
             read_switch<&Settings::use_init_interp>},
            {"finidat_interp_source", whole_run, "path", "none",
             "ELM's way to say `finidat` with `use_init_interp`.",
             [](Value v, Target to) { to.run.finidat_interp_source = as_path(v); }},
            {"finidat_interp_dest", whole_run, "path", "none",
             "Where the interpolated state is also saved, as a `finidat` for later runs.",
             [](Value v, Target to) { to.run.finidat_interp_dest = as_output_path(v); }},
            {"nrevsn", whole_run, "path", "none",
             "The restart file that a branch starts from. `.nc` is added if it is missing.",
             read_nrevsn},
            {"brnch_retain_casename", whole_run, "logical", "`false`",
             "Lets a branch keep the `caseid` of the run that it starts from.",
             read_switch<&Settings::brnch_retain_casename>},
            {"overwrite", whole_run, "logical", "`false`",
             "Lets a startup or branch run remove this case's later files.",
             read_switch<&Settings::overwrite>},
            {"workflow", whole_run, "word", "`none`",
             "`cime` if CIME submits and archives the run. ELM sets it.",
             [](Value v, Target to) {
               to.run.under_cime = as_choice<bool>(v, {{"none", false}, {"cime", true}});
             }},
            {"conventions", whole_run, "word", "`landio`",
             "Whose records, variables and rounding the files have: `landio` or `elm`.",
             read_conventions},

            {"domain_decomp_type", whole_run, "word", "`round_robin`",
             "`round_robin`, or `simple` (also spelt `block`) for balanced contiguous blocks.",
             read_decomposition},
            {"nsegspc", whole_run, "integer", "`20`", "Segments per clump in `round_robin`.",
             [](Value v, Target to) { to.run.nsegspc = as_int(v, 1, 1'000'000); }},
            {"clump_pproc", whole_run, "integer", "`1`", "Clumps per rank.",
             [](Value v, Target to) { to.run.clump_pproc = as_int(v, 1, 10'000); }},

            {"restart_option", whole_run, "word", "`none`",
             "`nsteps`, `nseconds`, `nminutes`, `nhours`, `ndays`, `nmonths` or `nyears`, "
             "counted from where "
             "this run starts; `monthly` or `yearly`, by the calendar; `end`; `none` or "
             "`never`.",
             read_restart_option},
            {"restart_n", whole_run, "integer", "none",
             "How many of those units lie between restarts.",
             [](Value v, Target to) { to.restart_n = as_integer(v, 1, max_count); }},
            {"restart_at_end", whole_run, "logical", "`false`",
             "Also writes a restart after the last step, if none was due there.",
             read_switch<&Settings::restart_at_end>},
            {"rpntdir", whole_run, "path", "`output_dir`", "The directory of the pointer file.",
             [](Value v, Target to) { to.run.rpntdir = as_output_path(v); }},
            {"rpntfil", whole_run, "text", "`rpointer.lnd`", "The name of the pointer file.",
             [](Value v, Target to) { to.run.rpntfil = as_required_name(v); }},
            {"restart_dated_pointers", whole_run, "logical", "`false`",
             "Also gives each set a pointer file with its date, as CTSM and CIME expect.",
             read_switch<&Settings::restart_dated_pointers>},
            {"resume_date", whole_run,
             "date", "none", "The `YYYY-MM-DD-SSSSS` at which a continue or branch run must resume.",
             [](Value v, Target to) { to.run.resume_date = as_date_stamp(v); }},
            {"restart_keep", whole_run, "integer", "`all`",
             "How many of the newest restart sets stay.", read_restart_keep},
            {"restart_verify", whole_run, "logical", "`true`",
             "Syncs each restart and reads it back before the pointer file names it.",
             read_switch<&Settings::restart_verify>},

            {"pio_numiotasks", whole_run, "integer", "automatic", "How many ranks write files.",
             [](Value v, Target to) { to.run.pio_numiotasks = as_int(v, 1, max_ranks); }},
            {"pio_stride", whole_run, "integer", "automatic",
             "The distance in ranks between writers.",
             [](Value v, Target to) { to.run.pio_stride = as_int(v, 1, max_ranks); }},
            {"pio_netcdf_format", whole_run, "word", "`64bit_data`",
             "`64bit_data` (CDF-5), `64bit_offset` (CDF-2) or `classic` (CDF-1).", read_format},
            {"pio_buffer_size_limit", whole_run, "integer", "automatic",
             "Bytes per writer and batch, from 1024 to 1073741824.",
             [](Value v,
                Target to) { to.run.pio_buffer_size_limit = as_integer(v, 1 << 10, 1 << 30); }},
            {"pio_hints", whole_run, "mapping",
             "none", "Hints for MPI-IO and PnetCDF, such as `{striping_factor: 8}`.", read_hints},
            {"pio_async", whole_run, "logical", "`false`",
             "Writes history records on a thread while the model goes on.",
             read_switch<&Settings::pio_async>},
            {"pio_error_timeout", whole_run, "integer", "`60`",
             "Seconds that a rank whose I/O failed waits for the others before it aborts the "
             "job.",
             [](Value v, Target to) { to.run.pio_error_timeout = as_int(v, 1, 86400); }},

            {"hist_define", whole_run, "mapping", "none",
             "[Fields computed from others](computed.md#defined-fields), or the path of a file of "
             "them.",
             read_defined},
            {"hist_empty_htapes", whole_run, "logical", "`false`",
             "Keeps the default fields off tape 1.", read_switch<&Settings::hist_empty_htapes>},
            {"hist_all_fields", whole_run, "logical", "`false`",
             "Makes every field a default of tape 1.", read_switch<&Settings::hist_all_fields>},
            {"hist_fields_list_file", whole_run, "logical", "`false`",
             "Writes the host's catalogue, for `--fields`, to `CASE.elm.fields.yaml`.",
             read_switch<&Settings::hist_fields_list_file>},
            {"hist_layers", whole_run, "word", "`front`; ELM's is `in_place`",
             "Whether the snow layers that exist move to the `front` of their axis, or stay "
             "`in_place`.",
             [](Value v, Target to) {
               to.run.layers_in_place = as_choice<bool>(v, {{"front", false}, {"in_place", true}});
             }},
            {"hist_time_stamp", whole_run, "word", "`middle`; ELM's is `end`",
             "Whether `time` is the `middle` or the `end` of each interval.",
             [](Value v, Target to) {
               to.run.stamp_at_end = as_choice<bool>(v, {{"middle", false}, {"end", true}});
             }},
            {"hist_nonfinite", whole_run, "word", "`warn`",
             "On NaN or Inf in a record: `warn`, or `abort` once it is on disk.",
             [](Value v, Target to) {
               to.run.abort_on_nonfinite = as_choice<bool>(v, {{"warn", false}, {"abort", true}});
             }},

            {"hist_fincl", Key::Scope::field_list, "names", "none",
             "Fields to add to tape N: `NAME`, `NAME:flag` or a pattern.", read_included},
            {"hist_fexcl", Key::Scope::field_list, "names", "none",
             "Fields that defaults and patterns do not bring to tape N.", read_excluded},
            {"hist_nhtfrq", each_tape, "period", "`0`, then `-24`",
             "The interval of a record: 0 for a month, a number of steps, a negative number of "
             "hours, or "
             "words such as `3 hours`, `1 day`, `1 month`, `1 year`. `daily` ends at midnight "
             "UTC, and `season` is DJF, MAM, JJA and SON.",
             [](Value v, Target to) { to.tape.period = as_period(v); }},
            {"hist_mfilt", each_tape, "integer or period", "`1`, then `30`",
             "Records per file, or words such as `1 day`, `1 month`, `10 years` for files that "
             "follow the calendar.",
             read_file_length},
            {"hist_dates", each_tape, "two dates", "none",
             "`[from, to]`, of which either may be `null`. The tape holds only the intervals "
             "inside that span, and `to` must end one.",
             [](Value v, Target to) { to.tape.dates = as_date_span(v); }},
            {"hist_diurnal", each_tape, "period", "none",
             "A part of a day, such as `3 hours`. Each record is a daily cycle in UTC, with bins "
             "of that width.",
             read_diurnal},
            {"hist_ndens", each_tape, "integer", "`2`", "1 for double, 2 for float.",
             read_precision},
            {"hist_dov2xy", each_tape, "logical", "`true`",
             "Averages to cells and writes on the grid. If false, writes subgrid vectors.",
             [](Value v, Target to) { to.tape.gridded = as_logical(v); }},
            {"hist_type1d_pertape", each_tape, "word", "none",
             "Averages a vector tape to `GRID`, `TOPO`, `LAND`, `COLS` or `PFTS`.",
             read_vector_level},
            {"hist_avgflag_pertape", each_tape, "flag", "none",
             "The flag of the tape's fields that are listed and defined without one.",
             [](Value v, Target to) { to.tape.reduction = as_reduction(v); }},
            {"hist_by_type", each_tape, "word", "none",
             "`pft`, `column` or `landunit`: [a map for each type](computed.md#maps-by-type).",
             read_by_type},
            {"hist_reduce", each_tape, "word", "none",
             "`total`, `mean` or `zonal_mean` [over the tape's "
             "cells](computed.md#totals-and-means).",
             read_over_cells},
            {"hist_sites", each_tape, "path", "none",
             "A CSV file of name, lat and lon. The tape holds the land cell nearest to each "
             "site.",
             [](Value v, Target to) { to.tape.sites = as_text(v, "a path"); }},
            {"hist_region", each_tape, "mapping", "none",
             "`{lat: [south, north], lon: [west, east]}`. The tape holds the cells whose "
             "centres lie in it.",
             [](Value v, Target to) { to.tape.region = as_region(v); }},
            {"hist_map", each_tape, "path", "none",
             "A weights file of ESMF, NCO or TempestRemap. The tape lies on its target grid.",
             [](Value v, Target to) { to.tape.map = as_text(v, "a path"); }},
            {"hist_split", each_tape, "logical", "`false`",
             "Gives each field files of its own, `CASE.elm.hN.NAME.DATE.nc`.",
             [](Value v, Target to) { to.tape.split = as_logical(v); }},
            {"hist_deflate", each_tape, "integer", "`0`",
             "From 1 to 9, turns each finished file into compressed NetCDF-4.",
             [](Value v, Target to) { to.tape.deflate = as_int(v, 0, 9); }},
            {"hist_keepbits", each_tape, "integer or mapping", "none",
             "Rounds values to this many bits of mantissa, from 1 to 52, so that they compress "
             "better. A mapping gives the bits by name or pattern.",
             [](Value v, Target to) { to.tape.keepbits = as_roundings(v); }},
        });

}  // namespace

std::span<const Key> all_keys() {
  return key_table;
}

}  // namespace landio
