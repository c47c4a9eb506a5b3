#include "tools/check_files.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "core/calendar.hpp"
#include "core/file_lock.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "history/before_start.hpp"
#include "history/resume/elm_tapes.hpp"
#include "history/resume/part_filled.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "restart/interpolate/layers.hpp"
#include "restart/read/matching.hpp"
#include "restart/read/suitability.hpp"
#include "restart/seal/seal.hpp"
#include "restart/seal/verify.hpp"
#include "restart/sets/overwrite_guard.hpp"
#include "tools/next_job.hpp"
#include "tools/planned_model.hpp"
#include "tools/progress.hpp"

namespace landio {
namespace {

void read_whole(const SerialFile& file, const Binding& binding) {
  const Variable& variable = *file.schema().find_variable(binding.variable);
  const LocalIndex only_point = 0;
  for (std::int64_t plane = 0; plane < file.schema().values(variable); ++plane) {
    std::uint64_t value = 0;
    file.read(variable, plane, 1, &value);
    binding.copy(plane, {{&only_point, 1}}, &value);
  }
}

// For global variables, and those of one plane of which this process has all points in order, or
// none.
void read_alone(const SerialFile& file, std::span<const Binding> bindings) {
  for (const Binding& binding : bindings) {
    if (!binding.where) {
      read_whole(file, binding);
      continue;
    }
    std::vector<LocalIndex> points(binding.where->positions.size());
    if (points.empty()) continue;
    std::iota(points.begin(), points.end(), 0);
    std::vector<std::uint64_t> values(points.size());
    file.read(*file.schema().find_variable(binding.variable), 0, std::ssize(points), values.data());
    binding.copy(0, {points, true}, values.data());
  }
}

class FileCheck {
 public:
  FileCheck(const CheckedRun& run, const StartPoint& start, Findings& findings)
      : run_(run), start_(start), findings_(findings) {}

  void check_folders() {
    if (const std::string holder = FileLock::holder_of(files_.lock()); !holder.empty()) {
      findings_.warn("", fmt::format("a job of this case is running ({}), and the next one is "
                                     "refused until that ends",
                                     holder));
    }
    for (const auto& folder : std::set{files_.directory(), directory_of(files_.pointer())})
      findings_.check("", [&] { check_may_write_in(folder); });
    const std::string& dest = settings_.finidat_interp_dest;
    if (dest.empty()) return;
    findings_.check("", [&] {
      OverwriteGuard(settings_).check_lone(dest, start_.origin);
      const std::string folder = directory_of(dest);
      check_may_write_in(folder);
      const auto whole = [](const std::string& path) {
        return (std::filesystem::absolute(path) / "").lexically_normal().string();
      };
      if (is_directory(folder) || whole(files_.directory()).starts_with(whole(folder))) return;
      fail(ErrorKind::io, "the folder of {} is missing; make it", dest);
    });
  }

  void check_earlier_output(bool knows_start_date) {
    const auto error = attempt([&] {
      later_ = find_later_files(settings_, start_, now_,
                                start_.moment ? Lines() : files_of_step_zero(run_.plans),
                                [&](const CaseFile& file) { return has_series(run_.plans, file); });
    });
    if (!error) return;
    const bool may_be_later = !knows_start_date && !start_.moment;
    findings_.error("", fmt::format("{}{}", error->what(),
                                    may_be_later ? " (if it begins later, give --start)" : ""));
  }

  void check_restart() {
    if (start_.restart.empty()) return;
    with_advice([&] {
      const SerialFile file(start_.restart);
      if (is_sealed(file.schema())) verify_restart_file(file.path(), progress_.reporter());
      check_is_restart(file.schema(), file.path());
      const auto read = [&](std::span<const Binding> bindings) { read_alone(file, bindings); };
      const std::vector<State> states = shaped_states();
      if (settings_.use_init_interp) {
        check_layers(file, StoredAxes(file.schema(), read), states);
      } else {
        check_subgrid(file);
        check_state(file, states);
      }
      Suitability(file.schema(), file.path(), settings_, read).check(run_.model, states, findings_);
    });
  }

  void check_tapes() {
    if (!continues_) return;
    with_advice([&] {
      tapes_ = tapes_of_set(settings_, start_);
      for (const auto& [number, tape] : tapes_) {
        if (!tape.path.empty()) verify_restart_file(tape.path, progress_.reporter());
      }
    });
    std::erase_if(tapes_, [&](const auto& entry) {
      if (std::ranges::count(run_.plans, entry.first, &TapePlan::number) > 0) return false;
      findings_.warn("", fmt::format("tape {} is no longer configured, so its unfinished interval "
                                     "will be dropped",
                                     entry.first));
      return true;
    });
    for (const TapePlan& plan : run_.plans) {
      if (tapes_.contains(plan.number)) check_tape(plan, tapes_.at(plan.number));
    }
  }

  [[nodiscard]] Lines describe() const {
    Lines lines = describe_start(settings_, start_, tapes_, later_);
    for (const TapePlan& plan : run_.plans) {
      if (continues_ && !tapes_.contains(plan.number))
        lines.push_back(fmt::format("  {}: is new", tape_title(plan.number)));
    }
    return lines;
  }

 private:
  void with_advice(const std::function<void()>& read) {
    findings_.check("", [&] { with_advice_on_sets(settings_, start_.restart, read); });
  }

  // A catalogue may come from a run on a smaller grid, and then tells nothing of the sizes.
  void check_subgrid(const SerialFile& file) {
    const Dimension* stored = file.schema().find_dimension(format_word(Level::gridcell));
    const std::int64_t cells = run_.domain != nullptr ? run_.domain->land_cells()
                               : stored != nullptr    ? stored->length
                                                      : 1;
    PerLevel<std::optional<std::int64_t>> sizes{{cells}};
    if (run_.catalogue_cells() == cells) sizes = run_.catalogue_sizes;
    const auto read = [&](std::span<const Binding> bindings) { read_alone(file, bindings); };
    const Hierarchy known = known_points(run_.model, run_.domain, sizes);
    if (const auto error = compare_subgrid(file.schema(), file.path(), known, read).difference)
      throw Error(*error);
    if (run_.domain != nullptr || run_.catalogue_cells().value_or(cells) == cells) return;
    findings_.warn("", fmt::format("{} has {} land cells, and the catalogue {}; give --domain to "
                                   "check the grid",
                                   file.path(), cells, *run_.catalogue_cells()));
  }

  [[nodiscard]] std::vector<State> shaped_states() const {
    std::vector<State> states = planned_states(run_.model);
    for (State& state : states) {
      for (const std::string& name : state.info.axes) {
        const auto axis = std::ranges::find(run_.model.catalogue.axes, name, &AxisInfo::name);
        state.values = state.values.along({.size = axis->size}, 0);
      }
    }
    return states;
  }

  // The catalogue does not tell how the host marks its state, so only the file's marks count.
  void check_layers(const SerialFile& file, const StoredAxes& axes, std::span<const State> states) {
    const RestartExtras no_marks;
    const LayerContext context{file.schema(), file.path(),
                               axes,          run_.model.catalogue.axes,
                               no_marks,      settings_.conventions.layers_by_position};
    for (const State& state : states) {
      const Variable* variable = file.schema().find_variable(state.info.name);
      if (variable == nullptr || variable->attributes.number(interpinic_attribute) >=
                                     static_cast<double>(Interpinic::skip)) {
        continue;
      }
      if (const auto error = attempt([&] { layer_maps(context, state, *variable); }))
        findings_.warn("", fmt::format("unless the host marks it otherwise, the run is refused: {}",
                                       error->what()));
    }
  }

  // Nor does it tell which state is optional, or its former names.
  void check_state(const SerialFile& file, std::span<const State> states) {
    const Schema& schema = file.schema();
    std::vector<std::string> absent;
    for (const State& state : states) {
      const Variable* variable = schema.find_variable(state.info.name);
      if (variable == nullptr) absent.push_back(state.info.name);
      if (variable == nullptr || !state.items.empty()) continue;
      const Dimension* points = schema.find_dimension(point_dimension(state));
      const DistributionPtr where = points != nullptr
                                        ? make_distribution(points->length, {})
                                        : distribution_of(state, run_.model.hierarchy);
      findings_.check("", [&] {
        bind_state(schema, file.path(), where, state, *variable, continues_ && !start_.takes_over);
      });
    }
    if (absent.empty()) return;
    findings_.warn("", fmt::format("{} lacks the state {}, which {} unless it has a former name{}",
                                   file.path(), first_few(absent),
                                   continues_ ? "stops the run" : "keeps its initial values",
                                   continues_ ? " or is optional" : ""));
  }

  void check_tape(const TapePlan& plan, FoundTape& tape) {
    auto& open = tape.progress.open;
    const std::size_t errors = findings_.errors().size();
    if (start_.takes_over) {
      if (open && !adds_to_elm_file(plan.settings, open->records)) open.reset();
    } else if (run_.catalogue_cells()) {
      compare_tape(plan, tape.header, start_.moment->nstep, findings_);
    } else {
      compare_tape_settings(plan, tape.header, false, findings_);
    }
    if (!open || findings_.errors().size() > errors) return;
    const bool knows_shapes = run_.domain != nullptr &&
                              run_.catalogue_cells() == run_.domain->land_cells() &&
                              (plan.settings.gridded || !plan.tape_grid.subset);
    findings_.check(
        "", [&] { knows_shapes ? check_resumable(plan, *open) : check_open_history(*open); });
  }

  const CheckedRun& run_;
  const StartPoint& start_;
  Findings& findings_;
  const Settings& settings_ = run_.model.settings;
  CaseFiles files_{settings_};
  bool continues_ = settings_.start_type == StartType::continue_run;
  Date now_ = date_at(run_.model.clock, start_.moment ? start_.moment->nstep : 0);
  Progress progress_;
  FoundTapes tapes_;
  LaterFiles later_;
};

}  // namespace

Lines check_files(const CheckedRun& run, const StartPoint& start, bool knows_start_date,
                  Findings& findings) {
  FileCheck check(run, start, findings);
  check.check_folders();
  check.check_earlier_output(knows_start_date);
  check.check_restart();
  check.check_tapes();
  Lines lines;
  if (findings.errors().empty()) findings.check("", [&] { lines = check.describe(); });
  return lines;
}

}  // namespace landio
