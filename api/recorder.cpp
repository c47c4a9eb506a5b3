#include "api/read_domain.hpp"
#include "api/session.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/no_traps.hpp"
#include "core/text.hpp"
#include "decomp/layout.hpp"

namespace landio {
namespace {

State state_on_level(const Run& run, std::string_view name, Level level, const Array& values,
                     const PutOptions& options = {}) {
  State state = describe_state(run.model().catalogue, name, level, values, options);
  check_on_level(run.model().hierarchy, state.info, values);
  return state;
}

State counts_state(const Run& run, std::string_view items, Level level, const Array& counts) {
  if (level == Level::global || counts.axes() != 0 || !is_integer(counts.type())) {
    fail(ErrorKind::usage,
         "the counts of '{}' must be one integer for each point of a subgrid level", items);
  }
  return state_on_level(run, counts_name(items), level, counts);
}

// What all ranks must agree on before they read it.
std::string request_for(const State& state) {
  check_restorable(state);
  return fmt::format("a get of '{}' on {}({}) of type {}", state.info.name, point_dimension(state),
                     joined(state.info.axes, ", "), static_cast<int>(state.info.type));
}

bool restore_one(Run& run, RestartInput& input, const State& state) {
  const bool found = input.restore(run.model().hierarchy, {&state, 1}).empty();
  if (found) run.expect_put(state.info.name);
  return found;
}

}  // namespace

Recorder::Recorder(MPI_Comm comm, const Config& config, const Clock& clock, LogSink log) {
  const NoTraps no_traps;
  impl_ = std::make_unique<Impl>(comm, config, clock, std::move(log));
}

Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

std::vector<std::int64_t> Recorder::deal_cells(std::int64_t land_cells) const {
  const Settings& settings = impl_->settings();
  const Communicator& comm = impl_->comm();
  if (land_cells <= 0) return {};
  if (settings.decomposition == Decomposition::block)
    return block_cells(land_cells, comm.size(), comm.rank());
  return round_robin_cells(land_cells, {comm.size(), settings.clump_pproc}, settings.nsegspc,
                           comm.rank());
}

Domain Recorder::read_domain(const std::string& path) const {
  const NoTraps no_traps;
  return landio::read_domain(impl_->comm(), path,
                             [this](std::int64_t cells) { return deal_cells(cells); });
}

void Recorder::set_grid(const Grid& grid) {
  impl_->describe("set_grid", [&](Description& d) { d.subgrid.set_grid(grid); });
}

void Recorder::add_level(Level level, const Subgrid& subgrid) {
  impl_->describe("add_level", [&](Description& d) { d.subgrid.add_level(level, subgrid); });
}

Axis Recorder::add_axis(std::string_view name, std::int64_t size) {
  Axis axis{-1, size};
  impl_->describe("add_axis", [&](Description& d) {
    axis = d.add_axis({std::string(name), size});
  });
  return axis;
}

Axis Recorder::add_axis(std::string_view name, const Array& coordinates,
                        const AxisOptions& options) {
  Axis axis{-1, coordinates.points()};
  impl_->describe("add_axis", [&](Description& d) {
    check_points(coordinates, axis.size, fmt::format("axis '{}'", name));
    axis = d.add_axis({std::string(name), axis.size, to_vector<double>(coordinates), options.units,
                       options.long_name});
  });
  return axis;
}

void Recorder::add_field(std::string_view name, Level level, const Array& values,
                         const FieldOptions& options) {
  impl_->describe("add_field", [&](Description& d) { d.add_field(name, level, values, options); });
}

void Recorder::add_constant(std::string_view name, Level level, const Array& values,
                            const FieldOptions& options) {
  impl_->describe("add_constant",
                  [&](Description& d) { d.add_constant(name, level, values, options); });
}

void Recorder::add_state(std::string_view name, Level level, const Array& values,
                         const StateOptions& options) {
  impl_->describe("add_state", [&](Description& d) { d.add_state(name, level, values, options); });
}

void Recorder::set_attribute(std::string_view name, std::string_view text) {
  impl_->describe("set_attribute", [&](Description& d) {
    d.set_attribute({std::string(name), text});
  });
}

void Recorder::set_attribute(std::string_view name, int value) {
  impl_->describe("set_attribute", [&](Description& d) {
    d.set_attribute({std::string(name), value});
  });
}

void Recorder::set_attribute(std::string_view name, double value) {
  impl_->describe("set_attribute", [&](Description& d) {
    d.set_attribute({std::string(name), value});
  });
}

void Recorder::start() {
  impl_->start();
}

bool Recorder::get(std::string_view name, Level level, const Array& values) {
  State state;
  return impl_->get(
      [&](Run& run, const RestartInput*) {
        return request_for(state = state_on_level(run, name, level, values));
      },
      [&](Run& run, RestartInput& input) { return restore_one(run, input, state); });
}

bool Recorder::get_counts(std::string_view items, Level level, const Array& counts) {
  return impl_->get(
      [&](Run& run, const RestartInput*) {
        return request_for(counts_state(run, items, level, counts));
      },
      [&](Run& run, RestartInput& input) {
        return input.restore_counts(run.model().hierarchy, std::string(items), level, counts);
      });
}

bool Recorder::get_items(std::string_view name, std::string_view items, const Array& values) {
  State state;
  return impl_->get(
      [&](Run& run, const RestartInput* input) {
        state = describe_state(run.model().catalogue, name, Level::gridcell, values);
        state.items = items;
        if (input != nullptr && input->schema().find_variable(name) != nullptr) {
          state.item_places = input->item_places(state.items);
          check_points(values, std::ssize(state.item_places->positions), fmt::format("'{}'", name));
        }
        return request_for(state);
      },
      [&](Run& run, RestartInput& input) { return restore_one(run, input, state); });
}

void Recorder::put(std::string_view name, Level level, const Array& values,
                   const PutOptions& options) {
  impl_->put([&](Run& run) {
    const State state = state_on_level(run, name, level, values, options);
    run.puts_for(state.info).put(state.info, values);
  });
}

void Recorder::put_counts(std::string_view items, Level level, const Array& counts) {
  impl_->put([&](Run& run) {
    FieldInfo stored = counts_state(run, items, level, counts).info;
    stored.type = Type::int32;
    check_dimension_name(run.model().catalogue, items);
    run.puts_for(stored).put_counts(std::string(items), level, counts);
  });
}

void Recorder::put_items(std::string_view name, std::string_view items, const Array& values,
                         const PutOptions& options) {
  impl_->put([&](Run& run) {
    const State state =
        describe_state(run.model().catalogue, name, Level::gridcell, values, options);
    Puts& puts = run.puts_for(state.info);
    check_points(values, puts.item_count(std::string(items)), fmt::format("'{}'", name));
    puts.put(state.info, values, std::string(items));
  });
}

bool Recorder::restart_due() const {
  return impl_->run() != nullptr && impl_->run()->restart_due();
}
void Recorder::step(std::int64_t n) {
  impl_->step(n);
}
void Recorder::write_restart() {
  impl_->write_restart(std::nullopt);
}
void Recorder::write_restart(const std::string& path) {
  impl_->write_restart(path);
}
void Recorder::flush() {
  impl_->flush();
}
void Recorder::close() {
  impl_->close();
}

StartType Recorder::start_type() const {
  return impl_->settings().start_type;
}
std::int64_t Recorder::nstep() const {
  return impl_->moment().nstep;
}
Date Recorder::now() const {
  return date_at(impl_->moment().clock, nstep());
}
std::vector<std::string> Recorder::files() const {
  return impl_->files();
}

Timers Recorder::timers() const {
  const Meters& m = impl_->meters();
  return {m.sample, m.exchange, m.write,         m.read,
          m.verify, m.compress, m.bytes_written, m.bytes_read};
}

}  // namespace landio
