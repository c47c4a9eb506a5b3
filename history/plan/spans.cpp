#include "history/plan/spans.hpp"

#include <optional>
#include <string>

#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

std::string place_of_span(const Stream& stream) {
  return place_of(stream.settings.places, "hist_dates");
}

// Nothing if the span ends well. People tend to give the last day that they want.
std::optional<std::string> fault_of_end(const Stream& stream) {
  const Clock& clock = stream.model.clock;
  const auto& to = stream.settings.dates.to;
  if (!to || !is_valid(clock.calendar, *to)) return std::nullopt;
  const auto cut = stream.timetable.interval_around(*to);
  if (!cut) return std::nullopt;
  return fmt::format(
      "hist_dates({0}): {1} lies inside an interval, which the tape would lack; you probably meant "
      "{2}, where that interval ends, or else give {3}",
      stream.number, file_stamp(*to), file_stamp(date_at(clock, cut->end)),
      file_stamp(date_at(clock, cut->begin)));
}

// Returns whether it has reported anything.
bool check_end(const Stream& stream, Findings& findings) {
  const auto fault = fault_of_end(stream);
  if (!fault) return false;
  if (stream.model.settings.start_type == StartType::continue_run) {
    findings.warn(place_of_span(stream), *fault + ", in a new tape or a branch run");
  } else {
    findings.error(place_of_span(stream), *fault);
  }
  return true;
}

}  // namespace

void check_dates(const Plan& plan, Findings& findings) {
  for (const Stream& stream : plan) {
    const Calendar calendar = stream.model.clock.calendar;
    for (const auto& date : {stream.settings.dates.from, stream.settings.dates.to}) {
      if (!date || is_valid(calendar, *date)) continue;
      findings.error(place_of_span(stream),
                     fmt::format("hist_dates({}): the {} calendar has no {}; give another day",
                                 stream.number, name_of(calendar), to_text(*date)));
    }
    if (check_end(stream, findings)) continue;
    if (stream.timetable.covers(stream.timetable.origin() + 1)) continue;
    findings.warn(place_of_span(stream),
                  fmt::format("hist_dates({}): no whole interval of this case lies in {}, so "
                              "the tape stays empty",
                              stream.number, format_word(stream.settings.dates)));
  }
}

void check_dates_of_any_case(const Plan& plan, Findings& findings) {
  for (const Stream& stream : plan) {
    const Period& period = stream.settings.period;
    if (period.unit == Period::Unit::months || period.origin == Period::Origin::midnight)
      check_end(stream, findings);
  }
}

void check_span_end(const Stream& stream) {
  if (const auto fault = fault_of_end(stream))
    throw Error(ErrorKind::config, located(place_of_span(stream), *fault));
}

}  // namespace landio
