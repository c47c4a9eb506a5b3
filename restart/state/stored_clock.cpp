#include "restart/state/stored_clock.hpp"

#include <cmath>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "pio_bridge/transfer/checksum.hpp"
#include "restart/seal/seal.hpp"

namespace landio {
namespace {

constexpr std::string_view clock_prefix = "timemgr_rst_";

int read_clock_value(const SerialFile& file, std::string_view part) {
  const std::string name = fmt::format("{}{}", clock_prefix, part);
  const Variable* variable = file.schema().find_variable(name);
  if (variable == nullptr || file.schema().values(*variable) != 1) {
    fail(ErrorKind::bad_file,
         "{} has no clock, since it lacks the scalar '{}'; use it as finidat of a startup run",
         file.path(), name);
  }
  if (is_sealed(file.schema())) {
    std::uint64_t bits = 0;
    file.read(*variable, 0, 1, &bits);
    check_checksum(*variable, checksum_of(&bits, variable->type, 0, 1), file.path());
  }
  const double value = file.read_doubles(*variable, 0, 1).front();
  return value >= 0 && value < std::exp2(31) ? static_cast<int>(value) : -1;
}

}  // namespace

void add_clock(Dataset& dataset, const Moment& moment) {
  const Clock& clock = moment.clock;
  const auto add = [&](std::string_view part, std::int64_t value, const std::string& meaning,
                       std::string_view units) {
    dataset.add_scalar(fmt::format("{}{}", clock_prefix, part), static_cast<std::int32_t>(value),
                       described(meaning, units));
  };
  const auto add_date = [&](const std::string& part, const Date& date, const std::string& meaning) {
    add(part + "_ymd", to_ymd(date), meaning + " date", "YYYYMMDD");
    add(part + "_tod", date.second, meaning + " time of day", "sec");
  };
  add("type", static_cast<int>(clock.calendar) + 1,
      "calendar: 1 noleap, 2 gregorian, 3 all_leap, 4 360_day", "");
  add("step_sec", clock.dt.count(), "length of a step", "sec");
  add_date("start", clock.start, "start");
  add_date("ref", clock.reference.value_or(clock.start), "reference");
  add_date("curr", date_at(clock, moment.nstep), "current");
}

bool is_clock_variable(const std::string& name) {
  if (!name.starts_with(clock_prefix)) return false;
  Dataset clock;
  add_clock(clock, {});
  return clock.schema.find_variable(name) != nullptr;
}

Moment read_clock(const SerialFile& file) {
  if (is_sealed(file.schema())) check_sealed_header(file.schema(), file.path());
  const auto date = [&](const std::string& part) {
    const int ymd = read_clock_value(file, part + "_ymd");
    return from_ymd(ymd, read_clock_value(file, part + "_tod"));
  };
  const Clock clock{static_cast<Calendar>(read_clock_value(file, "type") - 1), date("start"),
                    std::chrono::seconds(read_clock_value(file, "step_sec")), date("ref")};
  const Date now = date("curr");
  if (!attempt([&] { check_clock(clock); }) && is_valid(clock.calendar, now)) {
    const std::int64_t elapsed =
        to_seconds(clock.calendar, now) - to_seconds(clock.calendar, clock.start);
    if (elapsed >= 0 && elapsed % clock.dt.count() == 0) return {clock, elapsed / clock.dt.count()};
  }
  fail(ErrorKind::bad_file,
       "the clock in {} is impossible (start {}, step {} s, now {}); use the file as finidat of a "
       "startup run",
       file.path(), to_text(clock.start), clock.dt.count(), to_text(now));
}

}  // namespace landio
