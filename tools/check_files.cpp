#include "tools/check_files.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/file_lock.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "restart/interpolate/layers.hpp"
#include "restart/read/suitability.hpp"
#include "restart/seal/seal.hpp"
#include "restart/seal/verify.hpp"
#include "restart/sets/overwrite_guard.hpp"
#include "tools/next_job.hpp"
#include "tools/planned_model.hpp"
#include "tools/progress.hpp"

namespace landio {
namespace {

// For global variables, and those of one plane of which this process has a stretch of points in
// order, or none.
ReadBindings reader_of(const SerialFile& file) {
  return [&file](std::span<const Binding> bindings) {
    for (const Binding& binding : bindings) {
      const Variable& variable = *file.schema().find_variable(binding.variable);
      const std::int64_t points = binding.where ? std::ssize(binding.where->positions) : 1;
      const std::int64_t planes = binding.where ? 1 : file.schema().values(variable);
      std::vector<std::uint64_t> values(points * planes);
      if (values.empty()) continue;
      file.read(variable, binding.where ? binding.where->positions[0] : 0, std::ssize(values),
                values.data());
      copy_planes(binding.copy, points, planes, size_of(variable.type),
                  reinterpret_cast<char*>(values.data()));
    }
  };
}

void check_folders(const Settings& settings, const StartPoint& start, Findings& findings) {
  const CaseFiles files(settings);
  if (const std::string holder = FileLock::holder_of(files.lock()); !holder.empty()) {
    findings.warn("", fmt::format("a job of this case is running ({}), and the next one is "
                                  "refused until that ends",
                                  holder));
  }
  for (const auto& folder : std::set{files.directory(), directory_of(files.pointer())})
    findings.check("", [&] { check_may_write_in(folder); });
  findings.check("", [&] { check_interp_dest(settings, start); });
}

// Returns the cell that a run of one cell takes from it, if it does.
// A catalogue may come from a run on a smaller grid, and then tells nothing of the sizes.
std::optional<CellInFile> check_subgrid(const CheckedRun& run, const SerialFile& file,
                                        Findings& findings) {
  const Dimension* stored = file.schema().find_dimension(format_word(Level::gridcell));
  const std::int64_t cells = run.domain != nullptr ? run.domain->land_cells()
                             : stored != nullptr   ? stored->length
                                                   : 1;
  PerLevel<std::optional<std::int64_t>> sizes{{cells}};
  if (run.catalogue_cells() == cells) sizes = run.catalogue_sizes;
  const Hierarchy known = known_points(run.model, run.domain, sizes);
  std::optional<CellInFile> cell;
  if (run.domain != nullptr && takes_one_cell(run.model.settings, known, file.schema()))
    cell = find_cell(run.model.settings, known, file, known.grid.lat[0], known.grid.lon[0]);
  if (const auto error =
          compare_subgrid(file.schema(), file.path(), known, cell, reader_of(file)).difference)
    throw Error(*error);
  if (run.domain == nullptr && run.catalogue_cells().value_or(cells) != cells) {
    findings.warn("", fmt::format("{} has {} land cells, and the catalogue {}; give --domain to "
                                  "check the grid",
                                  file.path(), cells, *run.catalogue_cells()));
  }
  return cell;
}

// The catalogue does not tell how the host marks its state, so only the file's marks count.
void check_layers(const Model& model, const SerialFile& file, std::span<const State> states,
                  Findings& findings) {
  const HostState no_marks;
  const StoredAxes axes(file.schema(), reader_of(file));
  const LayerContext context{file.schema(), file.path(),
                             axes,          model.catalogue.axes,
                             no_marks,      model.settings.conventions.layers_by_position};
  for (const State& state : states) {
    const Variable* variable = file.schema().find_variable(state.info.name);
    if (variable == nullptr || says_skip(variable->attributes.find(interpinic_attribute))) continue;
    if (const auto error = attempt([&] { layer_maps(context, state, *variable); }))
      findings.warn("", fmt::format("unless the host marks it otherwise, the run is refused: {}",
                                    error->what()));
  }
}

// Nor does it tell which state is optional, or its former names.
void check_state(const Model& model, const StartPoint& start, const SerialFile& file,
                 std::span<const State> states, Findings& findings) {
  const bool goes_on = continues(model.settings);
  std::vector<std::string> absent;
  for (const State& state : states) {
    const Variable* variable = file.schema().find_variable(state.info.name);
    if (variable == nullptr) absent.push_back(state.info.name);
    if (variable == nullptr || !state.items.empty()) continue;
    const Dimension* points = file.schema().find_dimension(point_dimension(state));
    const DistributionPtr where = points != nullptr ? make_distribution(points->length, {})
                                                    : distribution_of(state, model.hierarchy);
    findings.check("", [&] {
      bind_state(file.schema(), file.path(), where, state, *variable, goes_on && !start.takes_over);
    });
  }
  if (absent.empty()) return;
  findings.warn(
      "", fmt::format("{} lacks the state {}, which {} unless it has a former name{}", file.path(),
                      first_few(absent), goes_on ? "stops the run" : "keeps its initial values",
                      goes_on ? " or is optional" : ""));
}

void check_restart(const CheckedRun& run, const StartPoint& start, Lines& lines,
                   Findings& findings) {
  const Model& model = run.model;
  const SerialFile file(start.restart);
  if (is_sealed(file.schema())) verify_restart_file(file.path(), Progress().reporter());
  Suitability suitability(file.schema(), file.path(), model.settings, reader_of(file));
  const std::vector<State> states = planned_states(model);
  if (model.settings.use_init_interp) {
    check_layers(model, file, states, findings);
  } else {
    if (const auto cell = check_subgrid(run, file, findings))
      lines.push_back(fmt::format("state: from {}, that of {}", file.path(), cell->text()));
    check_state(model, start, file, states, findings);
  }
  suitability.check(model, states, findings);
}

Known known_of(const CheckedRun& run) {
  if (!run.catalogue_cells()) return Known::settings;
  const bool has_its_grid =
      run.domain != nullptr && run.catalogue_cells() == run.domain->land_cells();
  return has_its_grid ? Known::grid : Known::fields;
}

}  // namespace

Lines check_files(const CheckedRun& run, const StartPoint& start, bool knows_start_date,
                  Findings& findings) {
  const Settings& settings = run.model.settings;
  const auto read_set = [&](const std::function<void()>& read) {
    findings.check("", [&] { with_advice_on_sets(settings, start.restart, read); });
  };
  Lines lines;
  check_folders(settings, start, findings);
  if (!start.restart.empty()) read_set([&] { check_restart(run, start, lines, findings); });
  const Moment now{run.model.clock, start.moment ? start.moment->nstep : 0};
  const auto error = attempt([&] {
    const StartPlan plan = plan_start(settings, start, now, run.plans, known_of(run), findings);
    for (const auto& entry : plan.tapes) {
      const std::string& path = entry.second.path;
      if (!path.empty()) read_set([&] { verify_restart_file(path, Progress().reporter()); });
    }
    for (auto& line : describe_start(settings, plan)) lines.push_back(std::move(line));
  });
  const bool may_be_later = !knows_start_date && !start.moment;
  if (error)
    findings.error("", fmt::format("{}{}", error->what(),
                                   may_be_later ? " (if it begins later, give --start)" : ""));
  return lines;
}

}  // namespace landio
