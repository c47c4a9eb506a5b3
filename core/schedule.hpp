#pragma once

#include <cstdint>
#include <optional>

#include "core/period.hpp"

namespace landio {

/// The steps at which a period comes round: those that are the first to reach a multiple of it.
class Schedule {
 public:
  /// Counts from the period's origin. The case's start makes step 0 due; from January, 3 months end
  /// with March and 12 with December.
  Schedule(const Period& period, const Clock& clock)
      : period_(in_seconds_or_months(period, clock.dt)), clock_(clock) {}
  /// Any period counts from step `origin`.
  Schedule(const Period& period, const Clock& clock, std::int64_t origin)
      : period_(in_seconds_or_months(period, clock.dt)), clock_(clock), origin_(origin) {}

  [[nodiscard]] bool is_due(std::int64_t step) const {
    return periods_done(step) != periods_done(step - 1);
  }
  /// How many of the steps after `begin`, up to `end`, are due.
  [[nodiscard]] std::int64_t count(std::int64_t begin, std::int64_t end) const;
  /// The `n`th of those steps, from 1; `begin` for 0, and `end` if there are fewer.
  [[nodiscard]] std::int64_t nth(std::int64_t n, std::int64_t begin, std::int64_t end) const;

 private:
  [[nodiscard]] std::int64_t periods_done(std::int64_t step) const;

  Period period_;
  Clock clock_;
  std::optional<std::int64_t> origin_;
};

}  // namespace landio
