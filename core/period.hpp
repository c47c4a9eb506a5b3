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

/// As a user would write it: "3 hours", "1 month", "48 steps". Part of the file formats.
std::string format_word(const Period& period);
bool is_whole_steps(const Period& period, std::chrono::seconds dt);
/// Steps become seconds, so that equal periods compare equal.
Period in_seconds_or_months(const Period& period, std::chrono::seconds dt);

}  // namespace landio
