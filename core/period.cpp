#include "core/period.hpp"

#include <fmt/format.h>

#include "core/calendar.hpp"

namespace landio {

std::string format_word(const Period& period) {
  if (period == season) return "season";
  return period == calendar_day ? "daily" : length_word(period);
}

std::string length_word(const Period& period) {
  const auto counted = [&](std::int64_t each, std::string_view unit) {
    return fmt::format("{} {}{}", period.count / each, unit, period.count == each ? "" : "s");
  };
  const std::int64_t count = period.count;
  if (period.unit == Period::Unit::steps) return counted(1, "step");
  if (period.unit == Period::Unit::months) {
    return count % 12 == 0 ? counted(12, "year") : counted(1, "month");
  }
  if (count % seconds_per_day == 0) return counted(seconds_per_day, "day");
  if (count % 3600 == 0) return counted(3600, "hour");
  return count % 60 == 0 ? counted(60, "minute") : counted(1, "second");
}

bool is_whole_steps(const Period& period, std::chrono::seconds dt) {
  return period.unit != Period::Unit::seconds || period.count % dt.count() == 0;
}

Period in_seconds_or_months(const Period& period, std::chrono::seconds dt) {
  if (period.unit != Period::Unit::steps) return period;
  return {Period::Unit::seconds, period.count * dt.count()};
}

}  // namespace landio
