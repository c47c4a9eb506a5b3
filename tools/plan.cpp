#include "tools/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "history/files/final_names.hpp"
#include "history/files/headers.hpp"
#include "history/plan/spans.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "model/case_files.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "pio_bridge/transfer/file_system.hpp"
#include "restart/seal/seal.hpp"
#include "restart/state/restart_contents.hpp"
#include "tools/plan_report.hpp"
#include "tools/planned_model.hpp"
#include "tools/print_findings.hpp"

namespace landio {
namespace {

constexpr std::int64_t max_planned_files = 1'000'000;

std::int64_t last_step_of(const PlanOptions& options) {
  const Clock& clock = options.clock;
  const Date end = options.days > 0
                       ? to_date(clock.calendar, to_seconds(clock.calendar, clock.start) +
                                                     options.days * seconds_per_day)
                       : add_months(clock.calendar, clock.start, std::int64_t{12} * options.years);
  const std::int64_t seconds =
      to_seconds(clock.calendar, end) - to_seconds(clock.calendar, clock.start);
  const std::int64_t step = (seconds + clock.dt.count() - 1) / clock.dt.count();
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
  Planner(const PlanOptions& options, const CheckedRun& run)
      : model_(run.model),
        plans_(run.plans),
        last_step_(last_step_of(options)),
        ranks_(options.ranks) {}

  Forecast plan() {
    Forecast plan;
    plan.start = model_.clock.start;
    plan.end = date_at(model_.clock, last_step_);
    plan.steps = last_step_;
    plan.land_cells = *model_.catalogue.sizes[Level::gridcell];
    plan.ranks = ranks_;
    for (const TapePlan& tape : plans_) plan.tapes.push_back(plan_tape(tape));
    plan_restarts(plan);
    if (const std::string& dest = model_.settings.finidat_interp_dest; !dest.empty()) {
      const Weights weights(model_.hierarchy);
      plan.interpolated.push_back(
          {dest, sealed_bytes(describe_restart(model_, weights, planned_states(model_), 0))});
    }
    // A batch as it lies in the file, as it arrives, and as the writer's own points.
    plan.writer_buffer_bytes =
        3 * static_cast<double>(model_.settings.pio_buffer_size_limit.value_or(
                Storage{.nodes = ranks_}.batch_bytes()));
    if (model_.settings.pio_async) plan.writer_buffer_bytes += parcel_bytes();
    return plan;
  }

 private:
  void count_files(std::int64_t more) {
    files_ += more;
    if (files_ <= max_planned_files) return;
    fail(ErrorKind::config,
         "this run would leave more than {} files, the limit of a plan; raise hist_mfilt, set "
         "restart_keep, or plan a shorter run",
         max_planned_files);
  }

  [[nodiscard]] std::int64_t file_bytes(const Schema& schema, std::int64_t records) const {
    const FileFormat format = model_.settings.format;
    check_plausible(schema, records);
    check_fits(schema, format);
    return padded(ClassicEncoder(schema, format).layout().data_end(records));
  }

  [[nodiscard]] std::int64_t sealed_bytes(Dataset dataset) const {
    seal(dataset.schema, std::vector<std::uint64_t>(dataset.schema.variables().size()));
    return file_bytes(dataset.schema, 0);
  }

  // A writer's part of a record of each tape. There are at least four writers, ranks allowing.
  [[nodiscard]] double parcel_bytes() const {
    double bytes = 0;
    for (const TapePlan& tape : plans_) {
      for (const Product& product : tape.products) {
        const Space& space = *product.space;
        const auto& where =
            (tape.tape_grid.regridding ? space.in_history : space.in_checkpoint).where;
        bytes += static_cast<double>(size_of(product.variable.type) * product.planes()) *
                 static_cast<double>(where ? where->size : 1);
      }
    }
    return bytes / std::min(model_.settings.pio_numiotasks.value_or(4), ranks_);
  }

  [[nodiscard]] double buffer_bytes(const TapePlan& plan) const {
    // All cells of a region or of sites may lie on one rank.
    const double most_cells =
        std::ceil(static_cast<double>(*model_.catalogue.sizes[Level::gridcell]) / ranks_);
    const double share =
        std::min(1.0, most_cells / static_cast<double>(plan.map.in_checkpoint.where->size));
    const auto points_of = [&](const Space& space) {
      const DistributionPtr& where = space.in_checkpoint.where;
      return where ? static_cast<double>(where->size) * share : 1;
    };
    double bytes = plan.settings.over_cells ? static_cast<double>(Totals::bytes_for(plan)) : 0;
    for (const Product& product : plan.products) {
      const std::int64_t each = bytes_per_value(product.reduction.kind, product.keeps_shares);
      bytes += static_cast<double>(each * product.planes()) * points_of(*product.space);
      // The record that is being written, on a rank whose stretch of the target grid is all land.
      if (!plan.tape_grid.regridding) continue;
      bytes += static_cast<double>(bytes_per_value(Reduction::Kind::instant) * product.planes()) *
               std::ceil(static_cast<double>(product.space->in_history.where->size) / ranks_);
    }
    for (const Derivation& derivation : plan.derivations) {
      bytes +=
          static_cast<double>(bytes_per_point(plan, derivation)) * points_of(*derivation.space);
    }
    return bytes;
  }

  // The step after which the run's last restart set is written.
  [[nodiscard]] std::optional<std::int64_t> last_set() const {
    if (restarts_at_end(model_.settings)) return last_step_;
    const auto schedule = restart_schedule(model_, 0);
    const std::int64_t due = schedule ? schedule->count(0, last_step_) : 0;
    return due > 0 ? std::optional(schedule->nth(due, 0, last_step_)) : std::nullopt;
  }

  TapeForecast plan_tape(const TapePlan& plan) {
    const Timetable& times = plan.timetable;
    TapeForecast tape{&plan, times.count(times.origin(), last_step_), {}, buffer_bytes(plan)};
    // Of each series, by being first and by records.
    std::map<std::pair<bool, std::int64_t>, std::vector<std::int64_t>> sizes;
    const auto sizes_with = [&](std::int64_t count) -> const auto& {
      auto& bytes = sizes[{tape.files.empty(), count}];
      if (!bytes.empty()) return bytes;
      // Only a tape's first interval can be short, which an attribute then says.
      const bool is_first = tape.files.empty();
      const Interval first{times.origin(), times.nth(1, times.origin(), last_step_)};
      for (const Schema& header : headers_of(plan, is_first, is_first ? first : Interval{})) {
        bytes.push_back(file_bytes(header, count));
      }
      return bytes;
    };
    sizes_with(0);  // A header that the format cannot hold is an error even without records.
    std::vector<std::int64_t>& ends = file_ends_[plan.name] = {times.origin()};
    const std::int64_t last = times.nth(tape.records, times.origin(), last_step_);
    while (ends.back() < last) {
      count_files(static_cast<std::int64_t>(plan.series()));
      ends.push_back(times.file_end(0, ends.back(), last_step_ + 1));
    }
    for (std::size_t f = 1; f < ends.size(); ++f) {
      const std::int64_t end = std::min(ends[f], last_step_);
      const std::int64_t first = times.nth(1, ends[f - 1], end);
      const bool goes_on = ends[f] > last_step_ && last_set().value_or(-1) >= first;
      const auto paths = goes_on || plan.settings.file_name.empty()
                             ? plan.files_at(first)
                             : final_paths(plan, ends[f - 1], end);
      const auto& bytes = sizes_with(times.count(ends[f - 1], end));
      for (std::size_t s = 0; s < paths.size(); ++s) tape.files.push_back({paths[s], bytes[s]});
    }
    return tape;
  }

  // Where a startup run stands after that step.
  [[nodiscard]] TapeProgress progress_at(const TapePlan& plan, std::int64_t step) const {
    const Timetable& times = plan.timetable;
    if (!times.covers(step)) return {step};
    const std::int64_t begin = *--std::ranges::upper_bound(file_ends_.at(plan.name), step);
    const std::int64_t in_file = times.count(begin, step);
    TapeProgress progress{times.nth(in_file, begin, step)};
    if (in_file > 0) progress.open = {plan.files_at(step)};
    return progress;
  }

  // The files of the set that is written after that step. Sizes are cached, as few sets differ.
  void add_set(std::int64_t step, std::vector<PlannedFile>& files) {
    const CaseFiles names(model_.settings);
    const Date date = date_at(model_.clock, step);
    const std::size_t head = files.size();
    files.push_back({names.restart(date), head_bytes_});
    std::vector<TapeCheckpoint> parts;
    std::vector<SetMember> members;
    for (const TapePlan& plan : plans_) {
      const TapeProgress progress = progress_at(plan, step);
      auto& bytes =
          member_bytes_[{plan.name, progress.interval_begin != step, progress.open.has_value()}];
      if (bytes == 0) {
        const Accumulator empty(plan, plan.products);
        bytes = sealed_bytes(
            describe_tape_checkpoint(plan, empty, new_days(plan), progress, step).buffers);
      }
      files.push_back({names.history_restart(plan.name, date), bytes});
      parts.push_back({plan.name, {}, std::vector<std::string>(plan.series())});
      members.push_back({plan.name, files.back().path, std::string(16, '0')});
    }
    if (head_bytes_ > 0) return;
    const Weights weights(model_.hierarchy);
    const std::vector<State> states = planned_states(model_);
    Dataset restart = describe_restart(model_, weights, states, step);
    add_members(restart, parts, members);
    files[head].bytes = head_bytes_ = sealed_bytes(std::move(restart));
  }

  void plan_restarts(Forecast& plan) {
    const auto schedule = restart_schedule(model_, 0);
    const std::int64_t due = schedule ? schedule->count(0, last_step_) : 0;
    const bool adds_last =
        restarts_at_end(model_.settings) && !(schedule && schedule->is_due(last_step_));
    const std::int64_t written = plan.restart_sets_written = due + (adds_last ? 1 : 0);
    const std::int64_t kept = plan.restart_sets_kept = std::min<std::int64_t>(
        written, model_.settings.restart_keep.value_or(std::numeric_limits<int>::max()));
    count_files(kept * (1 + std::ssize(plans_)));
    for (std::int64_t set = written - kept; set < written; ++set) {
      add_set(schedule ? schedule->nth(set + 1, 0, last_step_) : last_step_, plan.restart_files);
    }
  }

  const Model& model_;
  const TapePlans& plans_;
  std::int64_t last_step_;
  int ranks_;
  std::int64_t files_ = 0;
  std::map<TapeName, std::vector<std::int64_t>>
      file_ends_;  // By tape: its origin, then each file's.
  std::int64_t head_bytes_ = 0;
  std::map<std::tuple<TapeName, bool, bool>, std::int64_t>
      member_bytes_;  // By tape, mid-interval, mid-file.
};

std::vector<std::string> assumptions_of(const CheckedRun& run, const Forecast& plan) {
  std::vector<std::string> notes;
  if (!run.catalogue_cells()) {
    notes.emplace_back(
        "The catalogue gives no subgrid sizes, so ELM's are assumed: per land cell, 1 topounit, "
        "4.3 landunits, 16.3 columns and 32.3 pfts, of 7, 9 and 17 types.");
  } else if (run.catalogue_cells() != plan.land_cells) {
    notes.emplace_back(
        "The catalogue is of another grid; its numbers of points per land cell are assumed.");
  }
  if (run.model.catalogue.states.empty() && plan.restart_sets_written > 0) {
    notes.emplace_back("The catalogue lists no state, so the .r. files will be larger than shown.");
  }
  if (run.model.settings.start_type != StartType::startup) {
    notes.emplace_back("This is planned as a startup run; give the restart's date as --start.");
  }
  for (const TapePlan& tape : run.plans) {
    if (!tape.settings.gridded && (tape.settings.region || !tape.settings.sites.empty())) {
      notes.push_back(fmt::format(
          "The cells of tape {} are taken to have the mean number of points.", tape.name));
    }
    if (tape.settings.deflate > 0) {
      notes.push_back(fmt::format("The sizes of tape {} are before compression.", tape.name));
    }
  }
  return notes;
}

}  // namespace

int plan_run(const PlanOptions& options) {
  Findings findings;
  check_clock(options.clock);
  const DomainFile domain(options.domain);
  const CheckedRun run(read_config(options.run, findings), options.run.fields, options.clock,
                       &domain, findings);
  check_dates(run.plans, findings);
  check_final_names(run.plans, findings);
  if (const int status = print_findings(findings); status != 0) return status;
  Forecast plan = Planner(options, run).plan();
  plan.notes = assumptions_of(run, plan);
  if (options.json) {
    print_plan_as_json(plan);
  } else {
    print_plan(plan);
  }
  return 0;
}

}  // namespace landio
