#pragma once

#include <cstdint>
#include <string>

#include "landio/clock.hpp"

namespace landio {

/// A length of model time. A year is 12 months; hours and days are held as seconds.
struct Period {
  enum class Unit { steps, seconds, months };
  Unit unit = Unit::months;
  std::int64_t count = 1;

  friend bool operator==(const Period&, const Period&) = default;
};

/// As a user would write it: "3 hours", "1 month", "48 steps".
std::string to_text(const Period& period);
bool is_whole_steps(const Period& period, std::chrono::seconds dt);
/// Steps become seconds, so that equal periods compare equal.
Period in_seconds_or_months(const Period& period, std::chrono::seconds dt);

/// Whether step `nstep` ends an interval. Fixed lengths count from the case's start; months
/// follow the calendar, so that 3 months end with March and 12 with December.
bool ends_interval(const Period& period, const Clock& clock, std::int64_t nstep);
/// Whether step `nstep` is the first to reach a multiple of `period` after step `origin`.
bool completes_period(const Period& period, const Clock& clock, std::int64_t origin,
                      std::int64_t nstep);

}  // namespace landio
