#include "tools/check.hpp"

#include <algorithm>

#include "config/catalogue/catalogue_file.hpp"
#include "config/read_settings.hpp"
#include "core/files.hpp"
#include "model/case_files.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "tools/print_findings.hpp"

namespace landio {

CheckedRun check_run(const CheckOptions& options, Findings& findings) {
  CheckedRun run;
  const std::chrono::seconds dt(options.dt);
  run.settings = read_settings(read_text(options.config, max_config_bytes), options.config,
                               options.group, findings);
  if (options.fields.empty()) {
    check_periods(run.settings, dt, findings);
  } else {
    run.catalogue = read_catalogue(options.fields);
    run.sizes_assumed = !run.catalogue.sizes[Level::gridcell];
    if (run.sizes_assumed) run.catalogue.sizes.items.fill(1);
    add_weight_fields(run.catalogue);
    run.tapes = resolve_tapes(run.settings, run.catalogue, dt, findings);
  }
  int last_tape = 0;
  for (const auto& entry : run.settings.tapes) {
    const int number = entry.first;
    const TapeSettings& tape = entry.second;
    const bool has_fields = options.fields.empty()
                                ? asks_for_fields(run.settings, number)
                                : std::ranges::count(run.tapes, number, &TapeSpec::number) > 0;
    if (!has_fields) continue;
    last_tape = number;
    if (tape.sites.empty()) continue;
    const auto error = attempt([&] {
      run.sites[number] = parse_sites(read_text(tape.sites, max_sites_bytes), tape.sites);
    });
    if (error) findings.error(place_of(tape.places, "hist_sites"), error->what());
  }
  constexpr int most_archived_tapes = 10;
  if (last_tape > most_archived_tapes) {
    findings.warn(place_of(run.settings.tapes.at(last_tape).places, "hist_fincl"),
                  fmt::format("tape {} restarts from .rh{}. files, but CIME archives only .rh0. to "
                              ".rh9.; under CIME, use tapes 1 to {}",
                              last_tape, last_tape - 1, most_archived_tapes));
  }
  // All years up to 9999 give names of one length.
  const CaseFiles names(run.settings);
  const auto error = attempt([&] {
    check_parallel_path(temporary_name(names.restart({})));
    if (last_tape > 0) check_parallel_path(temporary_name(names.history_restart(last_tape, {})));
  });
  if (error) findings.error("", error->what());
  return run;
}

std::string describe_tape(const TapeSettings& tape) {
  std::string text =
      fmt::format("every {}, {} a file, ", to_text(tape.period), tape.records_per_file);
  if (!tape.gridded) {
    text += tape.vector_level ? fmt::format("{} vectors", name_of(*tape.vector_level)) : "vectors";
  } else {
    text += tape.sites.empty() ? "gridded" : "cell means";
  }
  if (!tape.sites.empty()) text += " at the sites of " + tape.sites;
  if (const auto& box = tape.region) {
    text +=
        fmt::format(" in lat {} to {}, lon {} to {}", box->south, box->north, box->west, box->east);
  }
  text += tape.double_precision ? ", double" : ", float";
  if (tape.keepbits) text += fmt::format(", rounded to {} bits", *tape.keepbits);
  if (tape.deflate > 0) text += fmt::format(", deflate {}", tape.deflate);
  return text;
}

int check_config(const CheckOptions& options) {
  Findings findings;
  const CheckedRun run = check_run(options, findings);
  if (const int status = print_findings(findings); status != 0) return status;
  for (const TapeSpec& tape : run.tapes) {
    fmt::print("tape {} (h{}): {} field{}, {}\n", tape.number, tape.number - 1, tape.fields.size(),
               tape.fields.size() == 1 ? "" : "s", describe_tape(tape.settings));
  }
  fmt::print("No errors.{}\n",
             options.fields.empty() ? " Field names were not checked: give --fields." : "");
  return 0;
}

}  // namespace landio
