#pragma once

#include <cstdint>
#include <optional>

#include "config/settings.hpp"
#include "core/schedule.hpp"

namespace landio {

/// Steps (begin, end].
struct Interval {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// The case's clock as it reads in the tape's time zone. Its reference date reads as in UTC.
Clock local_clock(const TapeSettings& tape, Clock clock);

/// Which steps a tape samples, and which of them end its records and its files. It depends on the
/// tape's local_clock() alone, and so is the same in every job.
class Timetable {
 public:
  Timetable(const TapeSettings& tape, const Clock& clock, bool samples_step_zero);

  /// The step after which a startup run's first interval begins.
  [[nodiscard]] std::int64_t origin() const { return origin_; }
  /// Whether the step is part of an interval that `hist_dates` admits.
  [[nodiscard]] bool covers(std::int64_t step) const { return origin_ < step && step <= last_; }
  /// Also true for the step before those, which a local time needs.
  [[nodiscard]] bool samples(std::int64_t step) const { return covers(step) || covers(step + 1); }
  [[nodiscard]] bool ends_record(std::int64_t step) const { return count(step - 1, step) > 0; }
  /// Whether an interval that begins after this step has its full length.
  [[nodiscard]] bool begins_on_time(std::int64_t step) const { return records_.is_due(step); }

  /// How many records end after step `begin`, up to `end`.
  [[nodiscard]] std::int64_t count(std::int64_t begin, std::int64_t end) const;
  /// The step that ends the `n`th of those; `begin` for 0, and `end` if there are fewer.
  [[nodiscard]] std::int64_t nth(std::int64_t n, std::int64_t begin, std::int64_t end) const;
  /// The step that fills a file which has that many records, and whose next interval begins after
  /// `begin`; or `limit`, if that comes first.
  [[nodiscard]] std::int64_t file_end(std::int64_t records, std::int64_t begin,
                                      std::int64_t limit) const;

  /// The interval that a date lies strictly inside, if any.
  [[nodiscard]] std::optional<Interval> interval_around(const Date& date) const;

  /// Whether the step reaches midnight.
  [[nodiscard]] bool ends_day(std::int64_t step) const { return day_begin(step + 1) == step; }
  /// The step after which that one's day began; below 0 if the case began within the day.
  [[nodiscard]] std::int64_t day_begin(std::int64_t step) const;
  /// Whether daily statistics need the step. Their first day may begin before the span does.
  [[nodiscard]] bool samples_day(std::int64_t step) const {
    return step > 0 && step > day_begin(origin_ + 1) && step <= last_;
  }

  /// The parts of a daily cycle; 1 without one.
  [[nodiscard]] std::int64_t bins() const { return bins_; }
  /// The part of the day that holds the step's middle.
  [[nodiscard]] std::int64_t bin_of(std::int64_t step) const;

 private:
  [[nodiscard]] std::int64_t first_step_at(const Date& date) const;

  Clock clock_;
  Schedule records_;
  std::optional<Schedule> files_;
  std::int64_t records_per_file_;
  bool records_step_zero_;
  std::int64_t origin_;
  std::int64_t last_ = 0;
  std::int64_t bins_ = 1;
};

}  // namespace landio
