#include "core/period.hpp"

#include <fmt/core.h>

#include "core/calendar.hpp"

namespace landio {
namespace {

std::string counted(std::int64_t count, std::string_view unit) {
  return fmt::format("{} {}{}", count, unit, count == 1 ? "" : "s");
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

}  // namespace landio
