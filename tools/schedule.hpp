#pragma once

#include <cstdint>
#include <vector>

#include "config/settings.hpp"

// When things fall due in a startup run, found without taking every step.
namespace landio {

/// A rising series of steps.
class Schedule {
 public:
  /// The steps up to `last` that end an interval of a tape.
  static Schedule of_records(const Period& period, const Clock& clock, std::int64_t last,
                             bool from_step_zero = false);
  static Schedule of_restarts(const Settings& settings, const Clock& clock, std::int64_t last);

  [[nodiscard]] std::int64_t size() const { return count_ + std::ssize(steps_); }
  [[nodiscard]] std::int64_t operator[](std::int64_t index) const;
  /// How many of its steps are no later than `step`.
  [[nodiscard]] std::int64_t count_through(std::int64_t step) const;

 private:
  // First come `count_` steps that are `stride_` apart, and then those of `steps_`.
  std::int64_t stride_ = 0;
  std::int64_t first_ = 0;
  std::int64_t count_ = 0;
  std::vector<std::int64_t> steps_;
};

/// The first step that ends at or after `date`.
std::int64_t step_reaching(const Clock& clock, const Date& date);

}  // namespace landio
