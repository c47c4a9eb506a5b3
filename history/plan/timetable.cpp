#include "history/plan/timetable.hpp"

#include <algorithm>
#include <limits>

#include "core/calendar.hpp"

namespace landio {
namespace {

// In a time zone, fixed lengths count from the local midnight that is nearest to the case's start.
Schedule ends_of_records(const TapeSettings& tape, const Clock& clock) {
  const Period period = in_seconds_or_months(tape.period, clock.dt);
  if (tape.utc_offset == 0 || period.unit == Period::Unit::months ||
      period.origin != Period::Origin::usual) {
    return {period, clock};
  }
  const std::int64_t dt = clock.dt.count();
  const std::int64_t second = clock.start.second;
  const std::int64_t midnight_step =
      2 * second <= seconds_per_day ? -(second / dt) : (seconds_per_day - second + dt - 1) / dt;
  const std::int64_t steps = period.count / dt;
  return {period, clock, (midnight_step % steps - steps) % steps};  // The last end up to step 0.
}

}  // namespace

Clock local_clock(const TapeSettings& tape, Clock clock) {
  clock.reference = clock.reference.value_or(clock.start);
  clock.start = add_seconds(clock.calendar, clock.start, tape.utc_offset);
  return clock;
}

Timetable::Timetable(const TapeSettings& tape, const Clock& clock, bool samples_step_zero)
    : clock_(clock),
      records_(ends_of_records(tape, clock)),
      records_per_file_(tape.records_per_file),
      records_step_zero_(samples_step_zero && tape.period.unit != Period::Unit::months),
      origin_(samples_step_zero ? -1 : 0) {
  if (tape.file_period) files_.emplace(*tape.file_period, clock);
  if (tape.diurnal) {
    const std::int64_t width = in_seconds_or_months(*tape.diurnal, clock.dt).count;
    bins_ = std::max<std::int64_t>(seconds_per_day / width, 1);
  }
  last_ = first_step_at({last_year + 1, 1, 1});
  if (tape.dates.from) {
    const std::int64_t from = first_step_at(*tape.dates.from);
    if (from > 0 || (from == 0 && records_step_zero_)) origin_ = nth(1, from - 1, last_);
  }
  if (tape.dates.to) {
    const std::int64_t to = first_step_at(*tape.dates.to);
    last_ = nth(count(origin_, to), origin_, to);
  }
}

// -1 for any date before the case's start.
std::int64_t Timetable::first_step_at(const Date& date) const {
  const std::int64_t seconds =
      to_seconds(clock_.calendar, date) - to_seconds(clock_.calendar, clock_.start);
  const std::int64_t dt = clock_.dt.count();
  const std::int64_t most = std::numeric_limits<std::int32_t>::max();
  return seconds < 0 ? -1 : std::min((seconds + dt - 1) / dt, most);
}

std::int64_t Timetable::count(std::int64_t begin, std::int64_t end) const {
  begin = std::max(begin, origin_);
  end = std::min(end, last_);
  if (end <= begin) return 0;
  if (begin >= 0) return records_.count(begin, end);
  return (records_step_zero_ ? 1 : 0) + records_.count(0, end);
}

std::int64_t Timetable::nth(std::int64_t n, std::int64_t begin, std::int64_t end) const {
  if (n == 0) return begin;
  if (count(begin, 0) > 0) --n;
  const std::int64_t step = records_.nth(n, std::max({begin, origin_, std::int64_t{0}}), end);
  return step > last_ ? end : std::min(step, end);
}

// By the calendar, a record goes with its middle, so a year's file begins with DJF.
std::int64_t Timetable::file_end(std::int64_t records, std::int64_t begin,
                                 std::int64_t limit) const {
  limit = std::min(limit, last_);
  if (!files_) return nth(records_per_file_ - records, begin, limit);
  const auto next = [&](std::int64_t step) { return nth(1, step, last_); };
  const auto middle_after = [&](std::int64_t step) { return (step + next(step)) >> 1; };
  const std::int64_t turn = files_->nth(1, middle_after(begin), next(limit));
  const std::int64_t before = nth(count(begin, turn - 1), begin, turn - 1);
  return std::min(limit, middle_after(before) >= turn ? before : next(before));
}

std::optional<Interval> Timetable::interval_around(const Date& date) const {
  const std::int64_t step = first_step_at(date);
  const std::int64_t limit = first_step_at({last_year + 1, 1, 1});
  if (step <= 0 || records_.is_due(step)) return std::nullopt;
  const std::int64_t end = records_.nth(1, step, limit);
  if (end >= limit) return std::nullopt;
  return Interval{records_.nth(records_.count(0, step), 0, step), end};
}

std::int64_t Timetable::day_begin(std::int64_t step) const {
  const std::int64_t dt = clock_.dt.count();
  const std::int64_t begin = clock_.start.second + (step - 1) * dt;
  const std::int64_t since_midnight = (begin % seconds_per_day + seconds_per_day) % seconds_per_day;
  return step - 1 - since_midnight / dt;
}

std::int64_t Timetable::bin_of(std::int64_t step) const {
  const std::int64_t day = 2 * seconds_per_day;  // In half seconds.
  const std::int64_t middle =
      2 * std::int64_t{clock_.start.second} + (2 * step - 1) * clock_.dt.count();
  return (middle % day + day) % day * bins_ / day;
}

}  // namespace landio
