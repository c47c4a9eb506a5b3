#include "tools/checked_run.hpp"

#include "config/catalogue/catalogue_file.hpp"
#include "config/named_files.hpp"
#include "config/read_settings.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "history/files/headers.hpp"
#include "model/case_files.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "tools/planned_model.hpp"
#include "tools/words.hpp"

namespace landio {

Settings read_config(const RunOptions& options, Findings& findings) {
  const auto read = [](const std::string& path) { return read_text(path, max_config_bytes); };
  Settings settings = read_settings(read(options.config), options.config, options.group, findings);
  read_named_files(read, settings, findings);
  return settings;
}

CheckedRun::CheckedRun(const Settings& settings, const std::string& fields, const Clock& clock,
                       const DomainFile* its_domain, Findings& findings)
    : model{settings, clock, {}, fields.empty() ? Catalogue() : read_catalogue(fields), {}},
      domain(its_domain),
      catalogue_sizes(model.catalogue.sizes) {
  populate(model, domain);
  const auto cells = [&](const TapeSettings& tape) { return estimate_cells(model, domain, tape); };
  TapeName last_tape;
  if (!fields.empty()) {
    plans = plan_tapes(model, cells, findings);
    for (const TapePlan& plan : plans) {
      findings.check(place_of(plan.settings.places, "hist_fincl"), [&] { headers_of(plan, true); });
    }
    if (!plans.empty()) last_tape = plans.back().name;
  } else {
    check_periods(model.settings, clock.dt, findings);
    for (const auto& entry : model.settings.tapes) {
      if (!asks_for_fields(model.settings, entry.first)) continue;
      last_tape = {entry.first};
      TapeCells covered;
      findings.check(place_of(entry.second.places, cells_key(entry.second)),
                     [&] { covered = cells(entry.second); });
      if (!findings.errors().empty()) continue;
      for (const TapeFields& part : parts_of({entry.first, entry.second, {}}))
        plans.emplace_back(model, part, covered, std::make_shared<const Formulas>());
    }
  }
  constexpr int most_archived_tapes = 10;
  if (last_tape.number > most_archived_tapes) {
    findings.warn(place_of(model.settings.tapes.at(last_tape.number).places, "hist_fincl"),
                  fmt::format("tape {} restarts from .rh{}. files, but CIME archives only .rh0. to "
                              ".rh9.; under CIME, use tapes 1 to {}",
                              last_tape.number, last_tape.number - 1, most_archived_tapes));
  }
  // All years up to 9999 give names of one length.
  const CaseFiles names(model.settings);
  const auto error = attempt([&] {
    check_parallel_path(temporary_name(names.restart({})));
    check_parallel_path(temporary_name(names.own_name_for(model.settings.finidat_interp_dest)));
    if (last_tape.number > 0)
      check_parallel_path(temporary_name(names.history_restart(last_tape, {})));
  });
  if (error) findings.error("", error->what());
}

std::string describe_tape(const TapeSettings& tape) {
  std::string text = fmt::format(
      "{}{}, {} a file, ", tape.period == calendar_day ? "" : "every ", format_word(tape.period),
      tape.file_period ? length_word(*tape.file_period) : std::to_string(tape.records_per_file));
  if (tape.utc_offset != 0) text += fmt::format("in UTC{}, ", zone_word(tape.utc_offset));
  if (tape.dates.from || tape.dates.to) text += fmt::format("within {}, ", format_word(tape.dates));
  if (tape.diurnal) text += fmt::format("daily cycle by {}, ", format_word(*tape.diurnal));
  if (!tape.gridded) {
    text += tape.vector_level ? fmt::format("{} vectors", name_of(*tape.vector_level)) : "vectors";
  } else if (tape.over_cells) {
    text += std::array{"totals", "means over cells", "zonal means"}.at(
        static_cast<int>(*tape.over_cells));
  } else {
    text += tape.sites.empty() ? "gridded" : "cell means";
  }
  if (tape.by_type) text += fmt::format(" by {} type", name_of(*tape.by_type));
  if (!tape.by_groups.empty()) text += " by the groups " + joined(tape.by_groups, ", ");
  if (!tape.sites.empty()) text += " at the sites of " + tape.sites;
  if (!tape.map.empty()) text += " by the map " + tape.map;
  if (const auto& box = tape.region) {
    text +=
        fmt::format(" in lat {} to {}, lon {} to {}", box->south, box->north, box->west, box->east);
  }
  text += tape.double_precision ? ", double" : ", float";
  if (!tape.keepbits.empty())
    text += fmt::format(", rounded to {} bits", format_word(tape.keepbits));
  if (tape.split) text += ", one field a file";
  if (tape.deflate > 0) text += fmt::format(", deflate {}", tape.deflate);
  if (!tape.attributes.empty()) text += ", " + counted(std::ssize(tape.attributes), "attribute");
  if (!tape.file_name.empty()) text += ", finished as " + tape.file_name;
  return text;
}

}  // namespace landio
