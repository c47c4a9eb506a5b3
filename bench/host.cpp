#include "bench/host.hpp"

#include <fmt/format.h>

#include "bench/checks.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

constexpr int steps_per_hour = 2;

void describe_levels(Recorder& recorder, const Model& model) {
  recorder.set_grid({.lat = model.land.lat,
                     .lon = model.land.lon,
                     .ids = model.levels[Level::gridcell].key,
                     .area = model.area.empty() ? Array() : Array(model.area)});
  if (model.depth == Depth::cells_only) return;
  for (const Level level : {Level::topounit, Level::landunit, Level::column, Level::pft}) {
    const Points& points = model.levels[level];
    recorder.add_level(level, {.parent = points.parent,
                               .weight = points.weight,
                               .type = points.code,
                               .active = logicals(points.active),
                               .weight_in_cell = points.weight_in_cell});
  }
}

void describe_arrays(Recorder& recorder, Model& model, Role role) {
  for (std::size_t f = 0; f < model.fields.size(); ++f) {
    const Field& field = model.fields[f];
    Array values = model.values[f];
    if (!field.axis.empty()) values = layered(values, recorder.add_axis(field.axis, field.layers));
    if (role == Role::state) {
      recorder.add_state(field.name, field.level, values,
                         {.units = field.units, .long_name = field.long_name});
    } else {
      recorder.add_field(field.name, field.level, values,
                         {.units = field.units,
                          .long_name = field.long_name,
                          .avgflag = field.instantaneous ? "I" : "A"});
    }
  }
}

// Standard output is for the report.
void log_warnings(Severity severity, std::string_view message) {
  if (severity != Severity::note) fmt::print(stderr, "{}\n", message);
}

}  // namespace

Recorder described_recorder(const Bench& bench, Model& model, Role role, const Folder& folder,
                            const Choice& settings) {
  std::string yaml = fmt::format("output_dir: {}\n", in_quotes(folder.path()));
  if (role == Role::state) yaml += "hist_empty_htapes: true\n";
  for (const auto& [key, value] : settings) {
    if (value != "default") yaml += fmt::format("{}: {}\n", key, value);
  }
  const Clock clock{.start = {2000, 1, 1},
                    .dt = std::chrono::seconds(std::chrono::hours(1)) / steps_per_hour};
  Recorder recorder(bench.comm().handle(), Config::from_text(yaml), clock, log_warnings);
  describe_levels(recorder, model);
  describe_arrays(recorder, model, role);
  if (model.landfrac) recorder.add_constant("landfrac", Level::gridcell, *model.landfrac);
  return recorder;
}

Recorder start_recorder(const Bench& bench, Model& model, Role role, const Folder& folder,
                        const Choice& settings) {
  Recorder recorder = described_recorder(bench, model, role, folder, settings);
  recorder.start();
  return recorder;
}

std::vector<Knob> landio_knobs(const Bench& bench) {
  std::vector<Knob> knobs{{"pio_buffer_size_limit", {"default", "524288", "4194304", "16777216"}}};
  if (bench.comm().size() > 1) knobs.push_back({"pio_numiotasks", {"default", "1"}});
  return knobs;
}

Choice with(Choice settings, const Choice& more) {
  settings.insert(more.begin(), more.end());
  return settings;
}

Choice record_every(std::int64_t steps) {
  return {{"hist_nhtfrq", std::to_string(steps)}, {"hist_mfilt", "1"}};
}

Tape::Tape(const Bench& bench, Model& model, Span span, const Choice& settings, Expected expected)
    : bench_(bench),
      model_(model),
      span_(span),
      settings_(with(settings, record_every(span == Span::hour ? steps_per_hour : 1))),
      expected_(std::move(expected)),
      folder_(bench) {}

void Tape::start() {
  recorder_.emplace(start_recorder(bench_, model_, Role::history, folder_, settings_));
}

void Tape::take_step() {
  recorder_->step(recorder_->nstep() + 1);
}

double Tape::run() {
  if (span_ == Span::set_up || span_ == Span::to_close) recorder_.reset();
  if (span_ == Span::set_up) return bench_.seconds_in([&] { start(); });
  if (!recorder_) start();
  if (span_ == Span::hour) {
    return bench_.seconds_in([&] {
      for (int step = 0; step < steps_per_hour; ++step) take_step();
    });
  }

  const double sampled_before = recorder_->timers().sample_seconds;
  double seconds = bench_.seconds_in([&] { take_step(); });
  seconds -= recorder_->timers().sample_seconds - sampled_before;
  if (span_ == Span::to_close) {
    return bench_.largest(seconds) + bench_.seconds_in([&] { recorder_->close(); });
  }
  recorder_->flush();
  return seconds;
}

void Tape::check(Report& details) {
  if (span_ == Span::set_up) take_step();
  if (settings_.contains("hist_split")) {
    const std::string& first = model_.fields.front().name;
    return check_record(bench_, model_, folder_.file_named(".h0." + first + "."), 0, true);
  }
  const std::string file = path();
  if (expected_.site_cells.empty()) {
    check_record(bench_, model_, file, expected_.tolerance);
  } else {
    check_sites(bench_, model_, file, expected_.site_cells);
  }
  bench_.comm().on_root(
      [&] { details.set_number("file_bytes", static_cast<double>(file_size(file))); });
}

Entry tape_entry(std::string name, const Bench& bench, Model& model, Tape::Span span,
                 const Choice& settings, const Tape::Expected& expected) {
  return {std::move(name), [&bench, &model, span, settings, expected](const Choice&, Size) {
            return std::make_unique<Tape>(bench, model, span, settings, expected);
          }};
}

}  // namespace landio::bench
