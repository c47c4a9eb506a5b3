#include "core/schedule.hpp"

#include <algorithm>

#include "core/calendar.hpp"

namespace landio {

std::int64_t Schedule::periods_done(std::int64_t step) const {
  const auto whole = [&](std::int64_t units) { return units < 0 ? -1 : units / period_.count; };
  const auto seconds = [&] {
    return to_seconds(clock_.calendar, clock_.start) + step * clock_.dt.count();
  };
  if (period_.origin == Period::Origin::midnight) return whole(seconds());
  if (period_.unit != Period::Unit::months) {
    return whole((step - origin_.value_or(0)) * clock_.dt.count());
  }
  const Date now = date_at(clock_, step);
  if (!origin_) {
    const std::int64_t month = seconds() < 0 ? -1 : month_number(now);
    return whole(period_.origin == Period::Origin::december ? month + 1 : month);
  }
  const Date from = date_at(clock_, *origin_);
  const std::int64_t months = month_number(now) - month_number(from);
  const bool is_early = to_seconds(clock_.calendar, now) <
                        to_seconds(clock_.calendar, add_months(clock_.calendar, from, months));
  return (is_early ? months - 1 : months) / period_.count;
}

std::int64_t Schedule::count(std::int64_t begin, std::int64_t end) const {
  if (period_.unit != Period::Unit::months || clock_.dt.count() <= 28 * seconds_per_day) {
    return periods_done(end) - periods_done(begin);
  }
  // Such a step can pass the ends of two periods.
  std::int64_t due = 0;
  while (begin < end) due += is_due(++begin) ? 1 : 0;
  return due;
}

std::int64_t Schedule::nth(std::int64_t n, std::int64_t begin, std::int64_t end) const {
  for (std::int64_t stride = 1; n > 0 && begin < end;) {
    const std::int64_t next = std::min(begin + stride, end);
    const std::int64_t passed = count(begin, next);
    if (passed >= n && stride > 1) {
      stride /= 2;
      continue;
    }
    n -= passed;
    begin = next;
    stride *= 2;
  }
  return begin;
}

}  // namespace landio
