#pragma once

#include "history/plan/tape_plan.hpp"

// The checks of `hist_dates` and `hist_utc_offset` against the clock.
namespace landio {

/// Reports spans that do not suit the clock. A continue run cannot change the span of a tape that
/// it has, so there an end inside an interval is only a warning.
void check_dates(const TapePlans& plans, Findings& findings);
/// The part of that which holds for any start: the ends of spans of months and calendar days.
void check_dates_of_any_case(const TapePlans& plans, Findings& findings);
/// Reports a span that ends inside an interval, and returns whether it does.
bool check_span_end(const TapePlan& plan, bool may_be_saved, Findings& findings);

}  // namespace landio
