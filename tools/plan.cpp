#include "tools/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "pio_bridge/transfer/writer_placement.hpp"
#include "restart/seal/seal.hpp"
#include "restart/state/restart_contents.hpp"
#include "tools/plan_report.hpp"
#include "tools/planned_model.hpp"
#include "tools/print_findings.hpp"
#include "tools/schedule.hpp"

namespace landio {
namespace {

constexpr std::int64_t max_planned_files = 1'000'000;

std::int64_t last_step_of(const PlanOptions& options) {
  const Clock& clock = options.clock;
  check_clock(clock);
  const Date end = options.days > 0
                       ? to_date(clock.calendar, to_seconds(clock.calendar, clock.start) +
                                                     options.days * seconds_per_day)
                       : add_months(clock.calendar, clock.start, std::int64_t{12} * options.years);
  const std::int64_t step = step_reaching(clock, end);
  if (!is_recordable(clock, step)) {
    fail(ErrorKind::config, "step {} is beyond what files can record; plan a shorter run", step);
  }
  return step;
}

// In floating point, so that absurd sizes are caught before anything overflows.
void check_plausible(const Schema& schema, std::int64_t records) {
  double values = 0;
  for (const Variable& variable : schema.variables()) {
    double product = schema.has_records(variable) ? static_cast<double>(records) : 1;
    for (const auto length : schema.shape(variable))
      product *= std::max(1.0, static_cast<double>(length));
    values += product;
  }
  if (values > 1e17)
    fail(ErrorKind::config,
         "one file would hold over 1e17 values; check hist_mfilt and the catalogue");
}

class Planner {
 public:
  Planner(const PlanOptions& options, const CheckedRun& run, Findings& findings)
      : domain_(options.domain),
        model_(planned_model(run, domain_, options.clock)),
        weights_(model_.hierarchy),
        names_(run.settings),
        last_step_(last_step_of(options)),
        ranks_(options.ranks) {
    for (const TapeSpec& spec : run.tapes) {
      const auto sites = run.sites.find(spec.number);
      TapeLayout layout{
          model_, spec,
          planned_footprint(model_, domain_, spec.settings,
                            sites == run.sites.end() ? std::vector<Site>() : sites->second,
                            findings)};
      const Schedule records = Schedule::of_records(spec.settings.period, model_.clock, last_step_,
                                                    layout.records_step_zero());
      tapes_.push_back({std::move(layout), records});
    }
  }

  Plan plan() {
    Plan plan;
    plan.start = model_.clock.start;
    plan.end = date_at(model_.clock, last_step_);
    plan.steps = last_step_;
    plan.land_cells = domain_.land_cells();
    plan.ranks = ranks_;
    for (const Tape& tape : tapes_) plan.tapes.push_back(plan_tape(tape));
    plan_restarts(plan);
    // A batch as it lies in the file, as it arrives, and as the writer's own points.
    plan.writer_buffer_bytes =
        3 * static_cast<double>(
                model_.settings.pio_buffer_size_limit.value_or(default_batch_bytes(ranks_)));
    return plan;
  }

 private:
  struct Tape {
    TapeLayout layout;
    Schedule records;
    std::map<std::pair<bool, bool>, std::int64_t> checkpoint_bytes{};  // By mid-interval, mid-file.
  };

  void count_files(std::int64_t more) {
    files_ += more;
    if (files_ <= max_planned_files) return;
    fail(ErrorKind::config,
         "this run would leave more than {} files, the limit of a plan; raise hist_mfilt, set "
         "restart_keep, or plan a shorter run",
         max_planned_files);
  }

  // PnetCDF starts the data at the next multiple of 512 bytes.
  [[nodiscard]] std::int64_t file_bytes(const Schema& schema, std::int64_t records) const {
    const FileFormat format = model_.settings.format;
    check_plausible(schema, records);
    check_fits(schema, format);
    return packed_size(schema, format, records) + (512 - header_size(schema, format) % 512) % 512;
  }

  [[nodiscard]] std::int64_t sealed_bytes(Dataset dataset) const {
    seal(dataset.schema, std::vector<std::uint64_t>(dataset.schema.variables().size()));
    return file_bytes(dataset.schema, 0);
  }

  [[nodiscard]] std::string history_name(const Tape& tape, std::int64_t record) const {
    const TapeSpec& spec = tape.layout.spec;
    const std::int64_t first = record - record % spec.settings.records_per_file;
    return names_.history(spec.number, spec.settings, date_at(model_.clock, tape.records[first]));
  }

  [[nodiscard]] double buffer_bytes(const TapeLayout& layout) const {
    const auto points_on = [&](Level level) {
      const auto& points = layout.selection()[level];
      return points ? static_cast<double>(points->where->size) : 0;
    };
    // All cells of a region or of sites may lie on one rank.
    const double most_cells = std::ceil(static_cast<double>(domain_.land_cells()) / ranks_);
    const double share = std::min(1.0, most_cells / points_on(Level::gridcell));
    double bytes = 0;
    for (const TapeField& field : layout.spec.fields) {
      const Sums one(field.reduction.kind, 1, 1);
      const auto each = std::span(one.value).size_bytes() + std::span(one.squares).size_bytes() +
                        std::span(one.count).size_bytes() +
                        (one.kind == Reduction::Kind::local_time ? sizeof(double) : 0);
      bytes += static_cast<double>(each * planes_of(model_.catalogue, layout.info(field))) *
               points_on(field.level) * share;
    }
    // The background writer keeps one record's sums while the next are being added up.
    return model_.settings.pio_async ? 2 * bytes : bytes;
  }

  TapePlan plan_tape(const Tape& tape) {
    const TapeLayout& layout = tape.layout;
    const std::int64_t records = tape.records.size();
    const std::int64_t per_file = layout.spec.settings.records_per_file;
    count_files((records + per_file - 1) / per_file);
    const TapeSums constants = layout.new_constants();
    const TapeSums sums = layout.new_sums();
    const auto bytes_of_file = [&](std::int64_t first) {
      Dataset dataset = describe_fixed_part(layout, constants, &weights_, 0, first == 0);
      add_record(dataset, layout, sums, {}, 0);
      return file_bytes(dataset.schema, std::min(records - first, per_file));
    };
    TapePlan plan{layout.spec, records, {}, buffer_bytes(layout)};
    std::int64_t bytes = bytes_of_file(0);
    for (std::int64_t first = 0; first < records; first += per_file) {
      // Only the first file and the last differ from the second.
      if (first == per_file || first + per_file > records) bytes = bytes_of_file(first);
      plan.files.push_back({history_name(tape, first), bytes});
    }
    return plan;
  }

  std::int64_t checkpoint_bytes(Tape& tape, std::int64_t step) const {
    const std::int64_t done = tape.records.count_through(step);
    TapeProgress progress{done == 0 ? 0 : tape.records[done - 1]};
    if (done % tape.layout.spec.settings.records_per_file != 0) {
      progress.open = OpenHistory{history_name(tape, done - 1)};
    }
    auto& bytes =
        tape.checkpoint_bytes[{progress.interval_begin != step, progress.open.has_value()}];
    if (bytes == 0) {
      const TapeSums sums = tape.layout.new_sums();
      progress.last_samples = tape.layout.new_last_samples();
      bytes = sealed_bytes(describe_tape_checkpoint(tape.layout, sums, progress, step));
    }
    return bytes;
  }

  [[nodiscard]] std::int64_t restart_bytes() const {
    const std::vector<State> states = planned_states(model_);
    Dataset restart = describe_restart(model_, weights_, states, last_step_);
    std::vector<TapeCheckpoint> parts;
    std::vector<SetMember> members;
    for (const Tape& tape : tapes_) {
      const int number = tape.layout.spec.number;
      parts.push_back({number, {}, ""});
      members.push_back(
          {number, names_.history_restart(number, model_.clock.start), std::string(16, '0')});
    }
    add_file_names(restart, parts, members);
    list_members(restart.schema, members);
    return sealed_bytes(std::move(restart));
  }

  void plan_restarts(Plan& plan) {
    const Schedule restarts = Schedule::of_restarts(model_.settings, model_.clock, last_step_);
    const std::int64_t written = restarts.size();
    const std::int64_t kept = std::min<std::int64_t>(
        written, model_.settings.restart_keep.value_or(std::numeric_limits<int>::max()));
    plan.restart_sets_written = written;
    plan.restart_sets_kept = kept;
    count_files(kept * (1 + std::ssize(tapes_)));
    const std::int64_t head_bytes = restart_bytes();
    for (std::int64_t set = written - kept; set < written; ++set) {
      const Date date = date_at(model_.clock, restarts[set]);
      plan.restart_files.push_back({names_.restart(date), head_bytes});
      for (Tape& tape : tapes_) {
        plan.restart_files.push_back({names_.history_restart(tape.layout.spec.number, date),
                                      checkpoint_bytes(tape, restarts[set])});
      }
    }
  }

  DomainFile domain_;
  Model model_;
  Weights weights_;
  CaseFiles names_;
  std::int64_t last_step_;
  int ranks_;
  std::vector<Tape> tapes_;
  std::int64_t files_ = 0;
};

std::vector<std::string> assumptions_of(const CheckedRun& run, const Plan& plan) {
  std::vector<std::string> notes;
  if (run.sizes_assumed) {
    notes.emplace_back(
        "The catalogue gives no subgrid sizes, so ELM's are assumed: per land cell, 1 topounit, "
        "4.3 "
        "landunits, 16.3 columns and 32.3 pfts.");
  } else if (run.catalogue.sizes[Level::gridcell] != plan.land_cells) {
    notes.emplace_back(
        "The catalogue is of another grid; its numbers of points per land cell are assumed.");
  }
  if (run.catalogue.states.empty() && plan.restart_sets_written > 0) {
    notes.emplace_back("The catalogue lists no state, so the .r. files will be larger than shown.");
  }
  if (run.settings.start_type != StartType::startup) {
    notes.emplace_back("This is planned as a startup run; give the restart's date as --start.");
  }
  for (const TapeSpec& tape : run.tapes) {
    if (!tape.settings.gridded && (tape.settings.region || !tape.settings.sites.empty())) {
      notes.push_back(fmt::format(
          "The cells of tape {} are taken to have the mean number of points.", tape.number));
    }
    if (tape.settings.deflate > 0) {
      notes.push_back(fmt::format("The sizes of tape {} are before compression.", tape.number));
    }
  }
  return notes;
}

}  // namespace

int plan_run(const PlanOptions& options) {
  Findings findings;
  const CheckedRun run = check_run(options.run, findings);
  if (!findings.errors().empty()) return print_findings(findings);
  Planner planner(options, run, findings);
  if (const int status = print_findings(findings); status != 0) return status;
  Plan plan = planner.plan();
  plan.notes = assumptions_of(run, plan);
  if (options.json) {
    print_plan_as_json(plan);
  } else {
    print_plan(plan);
  }
  return 0;
}

}  // namespace landio
