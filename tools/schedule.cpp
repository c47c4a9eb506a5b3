#include "tools/schedule.hpp"

#include <algorithm>

#include "core/calendar.hpp"

namespace landio {
namespace {

// Of the steps that reach a whole number of months after `origin`, those that the library accepts.
template <class IsDue>
std::vector<std::int64_t> monthly_steps(const Clock& clock, const Date& origin, std::int64_t last,
                                        const IsDue& is_due) {
  std::vector<std::int64_t> steps;
  for (std::int64_t months = 1;; ++months) {
    const std::int64_t step = step_reaching(clock, add_months(clock.calendar, origin, months));
    if (step > last) return steps;
    if ((steps.empty() || steps.back() != step) && is_due(step)) steps.push_back(step);
  }
}

}  // namespace

Schedule Schedule::of_records(const Period& period, const Clock& clock, std::int64_t last,
                              bool from_step_zero) {
  Schedule schedule;
  if (period.unit == Period::Unit::months) {
    schedule.steps_ =
        monthly_steps(clock, {clock.start.year, clock.start.month, 1}, last,
                      [&](std::int64_t step) { return ends_interval(period, clock, step); });
  } else {
    schedule.stride_ = in_seconds_or_months(period, clock.dt).count / clock.dt.count();
    schedule.first_ = from_step_zero ? 0 : schedule.stride_;
    schedule.count_ = schedule.count_through(last);
  }
  return schedule;
}

Schedule Schedule::of_restarts(const Settings& settings, const Clock& clock, std::int64_t last) {
  using Kind = RestartSchedule::Kind;
  const RestartSchedule& restarts = settings.restart;
  Schedule schedule;
  if (restarts.kind == Kind::every && restarts.period.unit == Period::Unit::months) {
    schedule.steps_ = monthly_steps(clock, clock.start, last, [&](std::int64_t step) {
      return completes_period(restarts.period, clock, 0, step);
    });
  } else if (restarts.kind == Kind::every || restarts.kind == Kind::calendar) {
    schedule = of_records(restarts.period, clock, last);
  }
  if (restarts_at_end(settings) && schedule.count_through(last - 1) == schedule.size())
    schedule.steps_.push_back(last);
  return schedule;
}

std::int64_t Schedule::operator[](std::int64_t index) const {
  return index < count_ ? first_ + index * stride_ : steps_.at(index - count_);
}

std::int64_t Schedule::count_through(std::int64_t step) const {
  return (stride_ > 0 ? (step - first_ + stride_) / stride_ : 0) +
         (std::ranges::upper_bound(steps_, step) - steps_.begin());
}

std::int64_t step_reaching(const Clock& clock, const Date& date) {
  const std::int64_t seconds =
      to_seconds(clock.calendar, date) - to_seconds(clock.calendar, clock.start);
  return (seconds + clock.dt.count() - 1) / clock.dt.count();
}

}  // namespace landio
