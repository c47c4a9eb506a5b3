#include "history/plan/spans.hpp"

#include <string>

#include "core/calendar.hpp"

namespace landio {
namespace {

std::string place_of_span(const TapePlan& plan) {
  return place_of(plan.settings.places, "hist_dates");
}

}  // namespace

// People tend to give the last day that they want.
bool check_span_end(const TapePlan& plan, bool may_be_saved, Findings& findings) {
  const Clock& clock = plan.clock;
  const auto& to = plan.settings.dates.to;
  if (!to || !is_valid(clock.calendar, *to)) return false;
  const auto cut = plan.timetable.interval_around(*to);
  if (!cut) return false;
  const std::string fault = fmt::format(
      "hist_dates({0}): {1} lies inside an interval, which the tape would lack; you probably meant "
      "{2}, where that interval ends, or else give {3}",
      plan.name.number, file_stamp(*to), file_stamp(date_at(clock, cut->end)),
      file_stamp(date_at(clock, cut->begin)));
  if (may_be_saved && plan.model.settings.start_type == StartType::continue_run) {
    findings.warn(place_of_span(plan), fault + ", in a new tape or a branch run");
  } else {
    findings.error(place_of_span(plan), fault);
  }
  return true;
}

void check_dates(const TapePlans& plans, Findings& findings) {
  for (const TapePlan& plan : plans) {
    const Calendar calendar = plan.clock.calendar;
    if (!is_valid(calendar, plan.clock.start)) {
      findings.error(place_of(plan.settings.places, "hist_utc_offset"),
                     fmt::format("hist_utc_offset({}): the case would begin before the year 0 in "
                                 "that zone; let it start a day later",
                                 plan.name.number));
    }
    for (const auto& date : {plan.settings.dates.from, plan.settings.dates.to}) {
      if (!date || is_valid(calendar, *date)) continue;
      findings.error(place_of_span(plan),
                     fmt::format("hist_dates({}): the {} calendar has no {}; give another day",
                                 plan.name.number, name_of(calendar), to_text(*date)));
    }
    if (check_span_end(plan, true, findings)) continue;
    if (plan.timetable.covers(plan.timetable.origin() + 1)) continue;
    findings.warn(place_of_span(plan),
                  fmt::format("hist_dates({}): no whole interval of this case lies in {}, so "
                              "the tape stays empty",
                              plan.name.number, format_word(plan.settings.dates)));
  }
}

void check_dates_of_any_case(const TapePlans& plans, Findings& findings) {
  for (const TapePlan& plan : plans) {
    const Period& period = plan.settings.period;
    if (period.unit == Period::Unit::months || period.origin == Period::Origin::midnight)
      check_span_end(plan, true, findings);
  }
}

}  // namespace landio
