#include "tools/check.hpp"

#include "core/calendar.hpp"
#include "history/before_start.hpp"
#include "history/files/final_names.hpp"
#include "history/plan/spans.hpp"
#include "pio_bridge/schema/classic_format.hpp"
#include "restart/state/restart_contents.hpp"
#include "tools/check_files.hpp"
#include "tools/next_job.hpp"
#include "tools/planned_model.hpp"
#include "tools/print_findings.hpp"
#include "tools/words.hpp"

namespace landio {
namespace {

Clock clock_of(const CheckOptions& options, const StartPoint& start) {
  if (!start.moment) return options.clock;
  Clock asked = start.moment->clock;
  if (options.has_calendar) asked.calendar = options.clock.calendar;
  if (options.has_dt) asked.dt = options.clock.dt;
  check_same_clock(start, asked);
  return asked;
}

void check_formats(const CheckedRun& run, std::int64_t nstep, Findings& findings) {
  const Model& model = run.model;
  findings.check("", [&] {
    const Weights weights(model.hierarchy);
    check_fits(describe_restart(model, weights, planned_states(model), nstep).schema,
               model.settings.format);
  });
  for (const TapePlan& plan : run.plans) {
    findings.check(
        "", [&] { check_writable(plan, Accumulator(plan, plan.products), new_days(plan), nstep); });
  }
}

Lines describe_plan(const CheckedRun& run, bool has_fields) {
  Lines lines;
  if (const Settings& settings = run.model.settings; settings.use_init_interp) {
    const std::string& dest = settings.finidat_interp_dest;
    lines.push_back(fmt::format("state: interpolated from {}{}", settings.finidat,
                                dest.empty() ? "" : ", and saved as " + dest));
  }
  if (!has_fields) return lines;
  for (const TapePlan& tape : run.plans) {
    lines.push_back(fmt::format("{}: {}, {}", tape_title(tape.name),
                                counted(std::ssize(tape.fields()), "field"),
                                describe_tape(tape.settings)));
  }
  return lines;
}

// In the order of start_job. A stage that needs the results of others waits for them to pass.
Lines examine(const CheckOptions& options, const Settings& settings, const DomainFile* domain,
              Findings& findings) {
  const auto passes = [&] { return findings.errors().empty(); };
  StartPoint start;
  Clock clock = options.clock;
  if (options.files && passes()) {
    const auto find_start = [&] {
      start = find_start_point(settings);
      clock = clock_of(options, start);
    };
    if (!findings.check("", find_start)) return {};  // Without its clock, more would be guesses.
  }
  const CheckedRun run(settings, options.run.fields, clock, domain, findings);
  if (start.moment || options.has_start || options.has_calendar) {
    check_dates(run.plans, findings);
  } else {
    check_dates_of_any_case(run.plans, findings);
  }
  check_final_names(run.plans, findings);
  const bool has_fields = !options.run.fields.empty();
  if (has_fields && (domain != nullptr || options.files) && passes())
    check_formats(run, start.moment ? start.moment->nstep : 0, findings);
  Lines lines = describe_plan(run, has_fields);
  if (options.files && passes()) {
    for (auto& line : check_files(run, start, options.has_start, findings))
      lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace

int check_config(const CheckOptions& options) {
  Findings of_config;
  const Settings settings = read_config(options.run, of_config);
  std::optional<DomainFile> domain;
  if (!options.domain.empty()) domain.emplace(options.domain);
  Findings findings;
  Lines lines;
  const auto look = [&] {
    findings = of_config;
    lines = examine(options, settings, domain ? &*domain : nullptr, findings);
    return findings.errors().empty();
  };
  if (options.files) {
    despite_running_job(settings, look);
  } else {
    look();
  }
  if (const int status = print_findings(findings); status != 0) return status;
  for (const std::string& line : lines) fmt::print("{}\n", line);
  fmt::print("No errors.{}\n",
             options.run.fields.empty() ? " Field names were not checked: give --fields." : "");
  return 0;
}

}  // namespace landio
