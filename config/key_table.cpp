#include <algorithm>
#include <array>
#include <cmath>

#include "config/archive_keys.hpp"
#include "config/define/definitions.hpp"
#include "config/keys.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

using Value = const Yaml&;
using Target = const KeyTarget&;

constexpr int max_ranks = 100'000'000;

// The reader of a key that only sets a member of the run's settings, or of the tape's.
template <auto member, auto parse>
void into(Value value, Target to) {
  if constexpr (requires { to.run.*member; }) {
    to.run.*member = parse(value);
  } else {
    to.tape.*member = parse(value);
  }
}

template <int lowest, int highest>
int as_int(Value value) {
  return static_cast<int>(as_integer(value, lowest, highest));
}

std::string as_input_path(Value value) {
  return as_text(value, "a path");
}

std::string as_required_name(Value value) {
  std::string name = as_file_name_part(value);
  if (name.empty() || name == "." || name == "..") reject(value, "a name");
  return name;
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
  if (to_lower(value.text) != "all") to.run.restart_keep = as_int<1, max_count>(value);
}

void read_store(Value value, Target to) {
  to.run.pio_typename =
      as_choice<StoreKind>(value, {{"pnetcdf", StoreKind::pnetcdf}, {"plain", StoreKind::plain}});
  if (!has_pnetcdf && to.run.pio_typename == StoreKind::pnetcdf)
    reject(value, "plain, since this landio was built without PnetCDF");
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

// All zones are whole quarters of an hour, so 5.3 can only be a slip for 5:30.
void read_utc_offset(Value value, Target to) {
  constexpr std::string_view expected =
      "hours east of UTC, from -12 to 14 in steps of 0.25, such as -5, or 5.5 for 5:30";
  const double hours = number_in(as_text(value, expected)).value_or(99);
  if (hours < -12 || hours > 14 || std::fmod(hours, 0.25) != 0) reject(value, expected);
  to.tape.utc_offset = static_cast<std::int32_t>(hours * 3600);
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
  to.tape.by_type = value.kind == Yaml::Kind::scalar ? typed_level_named(value.text) : std::nullopt;
  to.tape.by_groups.clear();
  if (to.tape.by_type) return;
  constexpr std::string_view expected = "pft, column, landunit, or a list of groups";
  for (const Yaml& item : value.kind == Yaml::Kind::list ? value.items : std::vector{value}) {
    std::string name = as_text(item, expected);
    if (std::ranges::count(to.tape.by_groups, name) > 0) reject(item, "each group once");
    to.tape.by_groups.push_back(std::move(name));
  }
  if (to.tape.by_groups.empty()) reject(value, expected);
}

void read_fill_value(Value value, Target to) {
  to.tape.fill_value = as_number(value, -3e38, 3e38);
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

void read_workflow(Value value, Target to) {
  to.run.under_cime = as_choice<bool>(value, {{"none", false}, {"cime", true}});
}

void read_restart_n(Value value, Target to) {
  to.restart_n = as_integer(value, 1, max_count);
}

void read_layers(Value value, Target to) {
  to.run.layers_in_place = as_choice<bool>(value, {{"front", false}, {"in_place", true}});
}

void read_time_stamp(Value value, Target to) {
  to.run.stamp_at_end = as_choice<bool>(value, {{"middle", false}, {"end", true}});
}

void read_nonfinite(Value value, Target to) {
  to.run.abort_on_nonfinite = as_choice<bool>(value, {{"warn", false}, {"abort", true}});
}

constexpr auto whole_run = Key::Scope::run;
constexpr auto each_tape = Key::Scope::tape;
constexpr auto field_list = Key::Scope::field_list;
constexpr bool hosts_own = true;

// In the manual's order. A per-tape key whose default is "none" takes a blank as a place holder.
constexpr auto key_table = std::to_array<Key>({
    {"caseid", whole_run, "text", "`case`", into<&Settings::caseid, as_required_name>, hosts_own},
    {"component", whole_run, "text", "`elm`", into<&Settings::component, as_required_name>,
     hosts_own},
    {"inst_suffix", whole_run, "text", "none", into<&Settings::inst_suffix, as_file_name_part>,
     hosts_own},
    {"output_dir", whole_run, "path", "`.`", read_output_dir},
    {"start_type", whole_run, "word", "`startup`", read_start_type, hosts_own},
    {"finidat", whole_run, "path", "none", into<&Settings::finidat, as_path>, hosts_own},
    {"use_init_interp", whole_run, "logical", "`false`",
     into<&Settings::use_init_interp, as_logical>, hosts_own},
    {"single_column", whole_run, "logical", "`false`", into<&Settings::single_column, as_logical>},
    {"finidat_interp_source", whole_run, "path", "none",
     into<&Settings::finidat_interp_source, as_path>, hosts_own},
    {"finidat_interp_dest", whole_run, "path", "none",
     into<&Settings::finidat_interp_dest, as_output_path>, hosts_own},
    {"nrevsn", whole_run, "path", "none", read_nrevsn, hosts_own},
    {"brnch_retain_casename", whole_run, "logical", "`false`",
     into<&Settings::brnch_retain_casename, as_logical>, hosts_own},
    {"overwrite", whole_run, "logical", "`false`", into<&Settings::overwrite, as_logical>},
    {"workflow", whole_run, "word", "`none`", read_workflow, hosts_own},
    {"conventions", whole_run, "word", "`landio`", read_conventions},

    {"domain_decomp_type", whole_run, "word", "`round_robin`", read_decomposition},
    {"nsegspc", whole_run, "integer", "`20`", into<&Settings::nsegspc, as_int<1, 1'000'000>>},
    {"clump_pproc", whole_run, "integer", "`1`", into<&Settings::clump_pproc, as_int<1, 10'000>>},

    {"restart_option", whole_run, "word", "`none`", read_restart_option, hosts_own},
    {"restart_n", whole_run, "integer", "none", read_restart_n},
    {"restart_at_end", whole_run, "logical", "`false`", into<&Settings::restart_at_end, as_logical>,
     hosts_own},
    {"rpntdir", whole_run, "path", "`output_dir`", into<&Settings::rpntdir, as_output_path>,
     hosts_own},
    {"rpntfil", whole_run, "text", "`rpointer.lnd`", into<&Settings::rpntfil, as_required_name>,
     hosts_own},
    {"restart_dated_pointers", whole_run, "logical", "`false`",
     into<&Settings::restart_dated_pointers, as_logical>},
    {"resume_date", whole_run, "date", "none", into<&Settings::resume_date, as_date_stamp>},
    {"restart_keep", whole_run, "integer", "`all`", read_restart_keep},
    {"restart_verify", whole_run, "logical", "`true`", into<&Settings::restart_verify, as_logical>},

    {"pio_typename", whole_run, "word", "automatic", read_store},
    {"pio_numiotasks", whole_run, "integer", "automatic",
     into<&Settings::pio_numiotasks, as_int<1, max_ranks>>},
    {"pio_stride", whole_run, "integer", "automatic",
     into<&Settings::pio_stride, as_int<1, max_ranks>>},
    {"pio_netcdf_format", whole_run, "word", "`64bit_data`", read_format},
    {"pio_buffer_size_limit", whole_run, "integer", "automatic",
     into<&Settings::pio_buffer_size_limit, as_int<1 << 10, 1 << 30>>},
    {"pio_hints", whole_run, "mapping", "none", read_hints},
    {"pio_async", whole_run, "logical", "`false`", into<&Settings::pio_async, as_logical>},
    {"pio_error_timeout", whole_run, "integer", "`60`",
     into<&Settings::pio_error_timeout, as_int<1, 86400>>},

    {"hist_groups", whole_run, "mapping", "none", into<&Settings::groups, as_groups>},
    {"hist_define", whole_run, "mapping", "none", read_defined},
    {"hist_empty_htapes", whole_run, "logical", "`false`",
     into<&Settings::hist_empty_htapes, as_logical>},
    {"hist_all_fields", whole_run, "logical", "`false`",
     into<&Settings::hist_all_fields, as_logical>},
    {"hist_fields_list_file", whole_run, "logical", "`false`",
     into<&Settings::hist_fields_list_file, as_logical>},
    {"vars_1dwt_w_time", whole_run, "logical", "`false`",
     into<&Settings::vars_1dwt_w_time, as_logical>},
    {"hist_layers", whole_run, "word", "`front`; ELM's is `in_place`", read_layers},
    {"hist_time_stamp", whole_run, "word", "`middle`; ELM's is `end`", read_time_stamp},
    {"hist_nonfinite", whole_run, "word", "`warn`", read_nonfinite},

    {"hist_fincl", field_list, "names", "none", read_included},
    {"hist_fexcl", field_list, "names", "none", read_excluded},
    {"hist_nhtfrq", each_tape, "period", "`0`, then `-24`", into<&TapeSettings::period, as_period>},
    {"hist_mfilt", each_tape, "integer or period", "`1`, then `30`", read_file_length},
    {"hist_dates", each_tape, "two dates", "none", into<&TapeSettings::dates, as_date_span>},
    {"hist_diurnal", each_tape, "period", "none", read_diurnal},
    {"hist_utc_offset", each_tape, "number", "`0`", read_utc_offset},
    {"hist_ndens", each_tape, "integer", "`2`", read_precision},
    {"hist_dov2xy", each_tape, "logical", "`true`", into<&TapeSettings::gridded, as_logical>},
    {"hist_type1d_pertape", each_tape, "word", "none", read_vector_level},
    {"hist_avgflag_pertape", each_tape, "flag", "none",
     into<&TapeSettings::reduction, as_reduction>},
    {"hist_by_type", each_tape, "word or groups", "none", read_by_type},
    {"hist_reduce", each_tape, "word", "none", read_over_cells},
    {"hist_sites", each_tape, "path", "none", into<&TapeSettings::sites, as_input_path>},
    {"hist_region", each_tape, "mapping", "none", into<&TapeSettings::region, as_region>},
    {"hist_map", each_tape, "path", "none", into<&TapeSettings::map, as_input_path>},
    {"hist_split", each_tape, "logical", "`false`", into<&TapeSettings::split, as_logical>},
    {"hist_deflate", each_tape, "integer", "`0`", into<&TapeSettings::deflate, as_int<0, 9>>},
    {"hist_keepbits", each_tape, "integer or mapping", "none",
     into<&TapeSettings::keepbits, as_roundings>},
    {"hist_fill_value", each_tape, "number", "`1e36`", read_fill_value},
    {"hist_attributes", each_tape, "mapping", "none", read_tape_attributes},
    {"hist_file_name", each_tape, "text", "none", read_file_name},
});

}  // namespace

std::span<const Key> all_keys() {
  return key_table;
}

}  // namespace landio
