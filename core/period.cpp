#include "core/period.hpp"

#include <fmt/core.h>

#include "core/calendar.hpp"

namespace landio {
namespace {

std::string counted(std::int64_t count, std::string_view unit) {
  return fmt::format("{} {}{}", count, unit, count == 1 ? "" : "s");
}

std::int64_t whole_months_between(Calendar calendar, const Date& from, const Date& to) {
  const std::int64_t months = month_number(to) - month_number(from);
  const Date anniversary = add_months(calendar, from, months);
  return to_seconds(calendar, anniversary) <= to_seconds(calendar, to) ? months : months - 1;
}

}  // namespace

std::string to_text(const Period& period) {
  const std::int64_t count = period.count;
  if (period.unit == Period::Unit::steps) return counted(count, "step");
  if (period.unit == Period::Unit::months) {
    return count % 12 == 0 ? counted(count / 12, "year") : counted(count, "month");
  }
  if (count % seconds_per_day == 0) return counted(count / seconds_per_day, "day");
  if (count % 3600 == 0) return counted(count / 3600, "hour");
  return count % 60 == 0 ? counted(count / 60, "minute") : counted(count, "second");
}

bool is_whole_steps(const Period& period, std::chrono::seconds dt) {
  return period.unit != Period::Unit::seconds || period.count % dt.count() == 0;
}

Period in_seconds_or_months(const Period& period, std::chrono::seconds dt) {
  if (period.unit != Period::Unit::steps) return period;
  return {Period::Unit::seconds, period.count * dt.count()};
}

bool ends_interval(const Period& period, const Clock& clock, std::int64_t nstep) {
  if (period.unit != Period::Unit::months) return completes_period(period, clock, 0, nstep);
  return month_number(date_at(clock, nstep)) / period.count !=
         month_number(date_at(clock, nstep - 1)) / period.count;
}

bool completes_period(const Period& period, const Clock& clock, std::int64_t origin,
                      std::int64_t nstep) {
  const Period length = in_seconds_or_months(period, clock.dt);
  const auto periods_done = [&](std::int64_t step) {
    const std::int64_t elapsed =
        length.unit == Period::Unit::months
            ? whole_months_between(clock.calendar, date_at(clock, origin), date_at(clock, step))
            : (step - origin) * clock.dt.count();
    return elapsed / length.count;
  };
  return nstep > origin && periods_done(nstep) != periods_done(nstep - 1);
}

}  // namespace landio
