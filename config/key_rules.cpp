#include "config/key_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace landio {
namespace {

void warn_unused(const KeyPlaces& places, const std::string& key, const std::string& reason,
                 Findings& findings) {
  if (places.contains(key)) {
    findings.warn(places.at(key), fmt::format("{} has no effect {}", key, reason));
  }
}

void check_start_keys(Settings& settings, bool nrevsn_failed, Findings& findings) {
  const KeyPlaces& places = settings.places;
  const bool branch = settings.start_type == StartType::branch;
  if (branch && settings.nrevsn.empty() && !nrevsn_failed) {
    findings.error(place_of(places, "start_type"),
                   "start_type: a branch needs nrevsn; set it to the restart file to start from");
  }
  if (!branch && !settings.nrevsn.empty()) {
    findings.error(place_of(places, "nrevsn"),
                   "nrevsn: only a branch uses it; set start_type: branch, or remove it");
  }
  if (!branch && settings.brnch_retain_casename) {
    warn_unused(places, "brnch_retain_casename", "unless start_type is branch", findings);
  }
  if (settings.start_type != StartType::startup && !settings.finidat.empty()) {
    warn_unused(places, "finidat", "on a continue or branch run", findings);
    settings.finidat.clear();
  }
}

// A continue run keeps the first job's configuration, so it ignores these without a warning.
void check_interpolation_keys(Settings& settings, bool path_failed, Findings& findings) {
  const KeyPlaces& places = settings.places;
  if (settings.start_type != StartType::startup) {
    if (settings.start_type == StartType::branch && !settings.finidat_interp_source.empty())
      warn_unused(places, "finidat_interp_source", "on a branch run", findings);
    if (settings.start_type == StartType::branch && settings.use_init_interp)
      warn_unused(places, "use_init_interp", "on a branch run", findings);
    settings.use_init_interp = false;
  } else if (!settings.finidat_interp_source.empty()) {
    if (!settings.finidat.empty()) {
      findings.error(place_of(places, "finidat_interp_source"),
                     "finidat_interp_source: finidat names a file to start from too; keep one");
    }
    settings.finidat = settings.finidat_interp_source;
    settings.use_init_interp = true;
  } else if (settings.use_init_interp && settings.finidat.empty() && !path_failed) {
    findings.error(place_of(places, "use_init_interp"),
                   "use_init_interp: it needs finidat; set that to the restart to interpolate");
  } else if (!settings.use_init_interp && !settings.finidat_interp_dest.empty()) {
    warn_unused(places, "finidat_interp_dest", "without use_init_interp or finidat_interp_source",
                findings);
  }
  if (!settings.use_init_interp) settings.finidat_interp_dest.clear();
}

void check_restart_keys(Settings& settings, std::int64_t restart_n, Findings& findings) {
  if (settings.restart.kind == RestartSchedule::Kind::none &&
      settings.places.contains("restart_n") && !settings.places.contains("restart_option")) {
    findings.error(place_of(settings.places, "restart_n"),
                   "restart_n: alone it gives no restart; remove it or, unless the host model sets "
                   "that, add restart_option with a unit such as ndays");
  } else if (settings.restart.kind != RestartSchedule::Kind::every) {
    warn_unused(settings.places, "restart_n",
                "unless restart_option counts units, as ndays and nmonths do", findings);
  } else if (restart_n > 0) {
    settings.restart.period.count *= restart_n;
  } else {
    findings.error(place_of(settings.places, "restart_option"),
                   "restart_option: it needs restart_n; say how many units lie between restarts");
  }
}

// CIME's archiver needs each of its dates to have a set, in its run folder, with a single pointer.
void check_cime_keys(Settings& settings, Findings& findings) {
  const KeyPlaces& places = settings.places;
  if (settings.restart_keep) {
    warn_unused(places, "restart_keep",
                "under CIME, whose coupler keeps its own restarts; set DOUT_S=TRUE and "
                "DOUT_S_SAVE_INTERIM_RESTART_FILES=FALSE to drop the sets within a job",
                findings);
  }
  const bool dated = settings.conventions.dated_pointers;
  if (settings.restart_dated_pointers != dated) {
    warn_unused(places, "restart_dated_pointers",
                "under CIME, whose archiver knows only the model's own kind of pointer", findings);
  }
  settings.restart_keep.reset();
  settings.restart_dated_pointers = dated;
  if (settings.output_dir != "." && places.contains("output_dir")) {
    findings.error(places.at("output_dir"),
                   "output_dir: CIME archives only its run folder; remove this key, and set RUNDIR "
                   "or DOUT_S_ROOT");
  }
}

void check_tape_keys(int number, TapeSettings& tape, Findings& findings) {
  const auto refuse_if = [&](bool both, const std::string& key, std::string_view other) {
    if (!both) return;
    findings.error(
        place_of(tape.places, key),
        fmt::format("{}: tape {} has {} too; give each a tape of its own", key, number, other));
  };
  const bool maps = !tape.map.empty();
  refuse_if(tape.region && !tape.sites.empty(), "hist_region", "hist_sites");
  refuse_if((tape.by_type || !tape.by_groups.empty()) && !tape.gridded, "hist_by_type",
            "hist_dov2xy: false");
  refuse_if(tape.over_cells && !tape.gridded, "hist_reduce", "hist_dov2xy: false");
  refuse_if(tape.over_cells && !tape.sites.empty(), "hist_reduce", "hist_sites");
  refuse_if(maps && !tape.gridded, "hist_map", "hist_dov2xy: false");
  refuse_if(maps && !tape.sites.empty(), "hist_map", "hist_sites");
  refuse_if(maps && tape.region, "hist_map", "hist_region");
  refuse_if(maps && tape.over_cells, "hist_map", "hist_reduce");
  if (tape.gridded && tape.vector_level) {
    warn_unused(
        tape.places, "hist_type1d_pertape",
        fmt::format("on tape {}, which is gridded; set hist_dov2xy({}): false", number, number),
        findings);
    tape.vector_level.reset();
  }
  const int mantissa = tape.double_precision ? 52 : 23;
  const auto rounds = [&](const Rounding& rounding) { return rounding.bits < mantissa; };
  if (std::ranges::none_of(tape.keepbits, rounds)) {
    warn_unused(tape.places, "hist_keepbits",
                fmt::format("on tape {}, whose values have {} bits of mantissa", number, mantissa),
                findings);
    tape.keepbits.clear();
  }
  // So that monthly files keep their short names.
  if (tape.file_period == tape.period) {
    tape.file_period.reset();
    tape.records_per_file = 1;
  }
}

}  // namespace

void apply_key_rules(Settings& settings, std::int64_t restart_n,
                     const std::set<std::string>& failed, Findings& findings) {
  if (!failed.contains("start_type")) {
    check_start_keys(settings, failed.contains("nrevsn"), findings);
    check_interpolation_keys(
        settings, failed.contains("finidat") || failed.contains("finidat_interp_source"), findings);
  }
  if (!failed.contains("restart_option") && !failed.contains("restart_n")) {
    check_restart_keys(settings, restart_n, findings);
  }
  if (settings.under_cime) check_cime_keys(settings, findings);
  if (settings.decomposition == Decomposition::block) {
    warn_unused(settings.places, "nsegspc", "unless domain_decomp_type is round_robin", findings);
  }
  if (settings.hist_all_fields && settings.hist_empty_htapes) {
    warn_unused(settings.places, "hist_all_fields", "with hist_empty_htapes", findings);
  }
  for (auto& [number, tape] : settings.tapes) check_tape_keys(number, tape, findings);
}

}  // namespace landio
