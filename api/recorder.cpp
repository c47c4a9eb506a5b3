#include <cstring>
#include <utility>

#include "api/c_handles.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/no_traps.hpp"
#include "recorder/config_reader.hpp"
#include "recorder/read_domain.hpp"
#include "recorder/session.hpp"

namespace landio {
namespace {

using Kind = StateCall::Kind;

template <class Value>
void add_attribute(Session& session, std::string_view name, Value value) {
  session.enter(&Session::describe, "set_attribute", Phase::running, [&](Description& d) {
    Attribute attribute{std::string(name), value};
    if constexpr (std::is_integral_v<Value>) {
      if (std::in_range<std::int32_t>(value)) {
        attribute = {std::string(name), static_cast<std::int32_t>(value)};
      } else if (session.settings().format != FileFormat::cdf5) {
        fail(ErrorKind::usage,
             "attribute '{}' is {}, which takes 64 bits; give it as text, or set pio_netcdf_format "
             "to 64bit_data, the default",
             name, value);
      }
    }
    d.set_attribute(std::move(attribute));
  });
}

}  // namespace

class Recorder::Impl : public Session {
 public:
  using Session::Session;
};

Session& CAccess::session_of(landio_recorder& io) {
  return *io.recorder.impl_;
}

const char* version() {
  return LANDIO_VERSION;
}

std::optional<ResumePoint> resume_point(MPI_Comm comm, const Config& config) {
  const NoTraps no_traps;
  const auto moment = or_abort(comm, {}, [&] { return find_resumed_moment(comm, config); });
  if (!moment) return std::nullopt;
  return ResumePoint{moment->clock, moment->nstep, date_at(moment->clock, moment->nstep)};
}

Recorder::Recorder(MPI_Comm comm, const Config& config, const Clock& clock, LogSink log) {
  const NoTraps no_traps;
  impl_ = or_abort(comm, log, [&] { return std::make_unique<Impl>(comm, config, clock, log); });
}

Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

std::vector<std::int64_t> Recorder::deal_cells(std::int64_t land_cells) const {
  return landio::deal_cells(impl_->settings(), impl_->comm(), land_cells);
}

Domain Recorder::read_domain(const std::string& path) const {
  const NoTraps no_traps;
  return or_abort(impl_->comm().handle(), {}, [&] {
    return landio::read_domain(impl_->comm(), path,
                               [this](std::int64_t cells) { return deal_cells(cells); });
  });
}

void Recorder::set_grid(const Grid& grid) {
  impl_->enter(&Session::describe, "set_grid", Phase::describing,
               [&](Description& d) { d.subgrid.set_grid(grid); });
}

void Recorder::add_level(Level level, const Subgrid& subgrid) {
  impl_->enter(&Session::describe, "add_level", Phase::describing,
               [&](Description& d) { d.subgrid.add_level(level, subgrid); });
}

void Recorder::name_type(Level level, std::int32_t code, std::string_view name) {
  impl_->enter(&Impl::describe, "name_type", Phase::restart_open,
               [&](Description& d) { d.name_type(level, code, name); });
}

void Recorder::add_items(std::string_view items, Level level, const Array& counts) {
  impl_->enter(&Session::describe, "add_items", Phase::describing,
               [&](Description& d) { d.add_items(items, level, counts); });
}

Axis Recorder::add_axis(std::string_view name, std::int64_t size) {
  Axis axis{-1, size};
  impl_->enter(&Session::describe, "add_axis", Phase::running, [&](Description& d) {
    axis = d.add_axis({std::string(name), size});
  });
  return axis;
}

Axis Recorder::add_axis(std::string_view name, const Array& coordinates,
                        const AxisOptions& options) {
  Axis axis{-1, coordinates.points()};
  impl_->enter(&Session::describe, "add_axis", Phase::running, [&](Description& d) {
    check_points(coordinates, axis.size, fmt::format("axis '{}'", name));
    if (options.bounds.given()) {
      check_points(options.bounds, axis.size + 1, fmt::format("bounds of axis '{}'", name));
    }
    axis = d.add_axis({std::string(name), axis.size, to_vector<double>(coordinates), options.units,
                       options.long_name, options.positive, to_vector<double>(options.bounds)});
  });
  return axis;
}

void Recorder::set_missing_value(double value) {
  impl_->enter(&Session::describe, "set_missing_value", Phase::restart_open,
               [&](Description& d) { d.host.missing_value = value; });
}

void Recorder::add_field(std::string_view name, Level level, const Array& values,
                         const FieldOptions& options) {
  impl_->enter(&Session::describe, "add_field", Phase::restart_open,
               [&](Description& d) { d.add_sampled(true, name, level, values, options); });
}

void Recorder::add_constant(std::string_view name, Level level, const Array& values,
                            const FieldOptions& options) {
  impl_->enter(&Session::describe, "add_constant", Phase::restart_open,
               [&](Description& d) { d.add_sampled(false, name, level, values, options); });
}

void Recorder::add_state(std::string_view name, Level level, const Array& values,
                         const StateOptions& options) {
  impl_->enter(&Session::describe, "add_state", Phase::restart_open,
               [&](Description& d) { d.add_state(name, level, values, options); });
}

void Recorder::set_attribute(std::string_view name, std::string_view text) {
  add_attribute(*impl_, name, text);
}
void Recorder::set_attribute(std::string_view name, int value) {
  add_attribute(*impl_, name, value);
}
void Recorder::set_attribute(std::string_view name, std::int64_t value) {
  add_attribute(*impl_, name, value);
}
void Recorder::set_attribute(std::string_view name, std::uint64_t value) {
  add_attribute(*impl_, name, value);
}
void Recorder::set_attribute(std::string_view name, double value) {
  add_attribute(*impl_, name, value);
}

void Recorder::open_restart() {
  impl_->enter(&Session::open_restart);
}

void Recorder::start() {
  impl_->enter(&Session::start);
}

std::optional<std::vector<std::int64_t>> Recorder::restart_shape(std::string_view name) const {
  const Schema* header = impl_->enter(&Session::restart_header);
  if (header == nullptr) return std::nullopt;
  if (const Variable* variable = header->find_variable(name)) return header->shape(*variable);
  if (const Dimension* dimension = header->find_dimension(name)) return {{dimension->length}};
  return std::nullopt;
}

std::optional<std::string> Recorder::restart_attribute(std::string_view name) const {
  const Schema* header = impl_->enter(&Session::restart_header);
  const Attribute* attribute = header != nullptr ? header->attributes().find(name) : nullptr;
  if (attribute == nullptr) return std::nullopt;
  if (attribute->type == ValueType::text) return attribute->bytes;
  return with_value_type(attribute->type, [&](auto value) {
    std::string text;
    for (std::size_t at = 0; at < attribute->bytes.size(); at += sizeof(value)) {
      std::memcpy(&value, &attribute->bytes[at], sizeof(value));
      text += fmt::format("{}{}", at > 0 ? " " : "", value);
    }
    return text;
  });
}

bool Recorder::get(std::string_view name, Level level, const Array& values,
                   const GetOptions& options) {
  return impl_->enter(&Session::get, StateCall{Kind::on_level, name, "", level, values}, options);
}

bool Recorder::get_counts(std::string_view items, Level level, const Array& counts) {
  return impl_->enter(&Session::get, StateCall{Kind::counts, items, items, level, counts},
                      GetOptions());
}

bool Recorder::get_items(std::string_view name, std::string_view items, const Array& values,
                         const GetOptions& options) {
  return impl_->enter(&Session::get, StateCall{Kind::items, name, items, Level::gridcell, values},
                      options);
}

void Recorder::put(std::string_view name, Level level, const Array& values,
                   const PutOptions& options) {
  impl_->enter(&Session::put, StateCall{Kind::on_level, name, "", level, values}, options);
}

void Recorder::put_counts(std::string_view items, Level level, const Array& counts) {
  impl_->enter(&Session::put, StateCall{Kind::counts, items, items, level, counts}, PutOptions());
}

void Recorder::put_items(std::string_view name, std::string_view items, const Array& values,
                         const PutOptions& options) {
  impl_->enter(&Session::put, StateCall{Kind::items, name, items, Level::gridcell, values},
               options);
}

void Recorder::begin_restart() {
  impl_->enter(&Session::begin_restart);
}

bool Recorder::restart_due() const {
  return impl_->run() != nullptr && impl_->run()->restart_due();
}
void Recorder::step(std::int64_t n) {
  impl_->enter(&Session::step, n);
}
void Recorder::write_restart() {
  impl_->enter(&Session::write_restart, std::nullopt);
}
void Recorder::write_restart(const std::string& path) {
  impl_->enter(&Session::write_restart, path);
}
void Recorder::flush() {
  impl_->enter(&Session::flush);
}
void Recorder::close() {
  impl_->enter(&Session::close);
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
  return {m.sample,   m.exchange,      m.write,      m.read, m.verify,
          m.compress, m.bytes_written, m.bytes_read, m.wait};
}

}  // namespace landio
