#pragma once

#include <cstdint>
#include <string>

#include "landio/clock.hpp"

namespace landio {

/// A length of model time. A year is 12 months; hours and days are held as seconds.
struct Period {
  enum class Unit { steps, seconds, months };
  /// Usually, fixed lengths count from the case's start, and months from January.
  enum class Origin { usual, midnight, december };
  Unit unit = Unit::months;
  std::int64_t count = 1;
  Origin origin = Origin::usual;

  friend bool operator==(const Period&, const Period&) = default;
};

inline constexpr Period season{Period::Unit::months, 3, Period::Origin::december};
inline constexpr Period calendar_day{Period::Unit::seconds, 86400, Period::Origin::midnight};

/// As a user would write it: "3 hours", "1 month", "season". Part of the file formats.
std::string format_word(const Period& period);
/// The same without regard to its origin, so "3 months" for a season.
std::string length_word(const Period& period);
bool is_whole_steps(const Period& period, std::chrono::seconds dt);
/// Steps become seconds, so that equal periods compare equal.
Period in_seconds_or_months(const Period& period, std::chrono::seconds dt);

}  // namespace landio
