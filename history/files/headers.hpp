#pragma once

#include <array>
#include <vector>

#include "history/plan/tape_plan.hpp"

// The global attributes of a tape's files, and their headers before any is written.
namespace landio {

/// Adds landio's to the host's.
void add_global_attributes(Attributes& attributes, const TapePlan& plan, std::int64_t wall_clock);

/// When a record is written, the same on all ranks.
struct Occasion {
  std::int64_t wall_clock = 0;
  std::array<std::int64_t, 2> random{};  ///< Zeros where files are to be reproducible.
};

/// The global attributes of the file of that series at `path`: the `shared` ones, and the user's.
Attributes attributes_of_file(Attributes shared, const TapePlan& plan, std::size_t series,
                              const std::string& path, const Occasion& occasion);

/// All that the tape's first files hold, or later ones.
Schema header_of(const TapePlan& plan, bool first_file, Interval first_record = {});
/// The same as the header of each series.
std::vector<Schema> headers_of(const TapePlan& plan, bool first_file, Interval first_record = {});

}  // namespace landio
