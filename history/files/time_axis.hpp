#pragma once

#include <string>

#include "history/plan/tape_plan.hpp"

namespace landio {

/// In UTC, by a format of strftime.
std::string wall_clock_text(std::int64_t seconds, const char* format);

/// Such as "1 day of 1 month" if the interval began late, and otherwise empty.
std::string shortfall_of(const TapePlan& plan, Interval interval);

/// Defines the axis of a daily cycle, and for a file's first record adds its coordinates.
void add_hours(Dataset& dataset, const TapePlan& plan, bool begins_file);

/// Defines a record's time, its bounds, ELM's date variables and the wall-clock stamps.
void define_times(Dataset& dataset, const TapePlan& plan, Interval interval);
/// Their values, in the same order for every record, beginning with `time`.
std::vector<Binding> times_of(const TapePlan& plan, Interval interval, std::int64_t wall_clock);

}  // namespace landio
