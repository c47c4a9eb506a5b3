#pragma once

#include <string>

#include "history/plan/stream.hpp"

namespace landio {

/// In UTC, by a format of strftime.
std::string wall_clock_text(std::int64_t seconds, const char* format);

/// Such as "1 day of 1 month" if the interval began late, and otherwise empty.
std::string shortfall_of(const Stream& stream, Interval interval);

/// Defines the axis of a daily cycle, and for a file's first record adds its coordinates.
void add_hours(Dataset& dataset, const Stream& stream, bool begins_file);

/// Adds a record's time, its bounds, ELM's date variables and the wall-clock stamps.
void add_times(Dataset& dataset, const Stream& stream, Interval interval, std::int64_t wall_clock);

}  // namespace landio
