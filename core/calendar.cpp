#include "core/calendar.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <tuple>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

bool is_leap(Calendar calendar, int year) {
  if (calendar == Calendar::gregorian) return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return calendar == Calendar::all_leap;
}

std::int64_t days_before_year(Calendar calendar, std::int64_t year) {
  if (calendar == Calendar::day360) return 360 * year;
  if (calendar == Calendar::all_leap) return 366 * year;
  if (calendar == Calendar::noleap) return 365 * year;
  return 365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
}

}  // namespace

std::optional<Calendar> calendar_named(std::string_view name) {
  const std::string lower = to_lower(name);
  if (lower == "noleap" || lower == "no_leap" || lower == "365_day") return Calendar::noleap;
  if (lower == "gregorian" || lower == "proleptic_gregorian") return Calendar::gregorian;
  if (lower == "all_leap" || lower == "366_day") return Calendar::all_leap;
  if (lower == "360_day") return Calendar::day360;
  return std::nullopt;
}

int days_in_month(Calendar calendar, int year, int month) {
  constexpr std::array<int, 12> lengths{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (calendar == Calendar::day360) return 30;
  if (month == 2 && is_leap(calendar, year)) return 29;
  return lengths.at(static_cast<std::size_t>(month - 1));
}

bool is_valid(Calendar calendar, const Date& date) {
  return date.year >= 0 && date.year <= last_year && date.month >= 1 && date.month <= 12 &&
         date.day >= 1 && date.day <= days_in_month(calendar, date.year, date.month) &&
         date.second >= 0 && date.second < seconds_per_day;
}

bool is_before(const Date& a, const Date& b) {
  return std::tie(a.year, a.month, a.day, a.second) < std::tie(b.year, b.month, b.day, b.second);
}

std::int64_t to_seconds(Calendar calendar, const Date& date) {
  std::int64_t days = days_before_year(calendar, date.year) + date.day - 1;
  for (int month = 1; month < date.month; ++month) {
    days += days_in_month(calendar, date.year, month);
  }
  return days * seconds_per_day + date.second;
}

Date to_date(Calendar calendar, std::int64_t seconds) {
  const std::int64_t days = seconds / seconds_per_day;
  Date date{.year = static_cast<int>(days * 400 / days_before_year(calendar, 400)) + 1,
            .second = static_cast<int>(seconds % seconds_per_day)};
  while (days_before_year(calendar, date.year) > days) --date.year;
  date.day = static_cast<int>(days - days_before_year(calendar, date.year)) + 1;
  while (date.day > days_in_month(calendar, date.year, date.month)) {
    date.day -= days_in_month(calendar, date.year, date.month++);
  }
  return date;
}

Date add_seconds(Calendar calendar, const Date& date, std::int64_t seconds) {
  return to_date(calendar, to_seconds(calendar, date) + seconds);
}

std::int64_t month_number(const Date& date) {
  return std::int64_t{date.year} * 12 + date.month - 1;
}

Date add_months(Calendar calendar, const Date& date, std::int64_t months) {
  const std::int64_t number = month_number(date) + months;
  Date result{static_cast<int>(number / 12), static_cast<int>(number % 12) + 1, 1, date.second};
  result.day = std::min(date.day, days_in_month(calendar, result.year, result.month));
  return result;
}

int to_ymd(const Date& date) {
  return date.year * 10000 + date.month * 100 + date.day;
}

Date from_ymd(int ymd, int second) {
  return {ymd / 10000, ymd / 100 % 100, ymd % 100, second};
}

std::string to_text(const Date& date) {
  return format_word(date);
}

void check_clock(const Clock& clock) {
  if (clock.calendar < Calendar::noleap || clock.calendar > Calendar::day360) {
    fail(ErrorKind::usage, "the calendar is unknown; use noleap, gregorian, all_leap or 360_day");
  }
  if (clock.dt.count() <= 0 || clock.dt.count() > 366 * seconds_per_day) {
    fail(ErrorKind::usage, "dt is {} s; give a step between 1 s and a year", clock.dt.count());
  }
  for (const Date& date : {clock.start, clock.reference.value_or(clock.start)}) {
    if (!is_valid(clock.calendar, date)) {
      fail(ErrorKind::usage, "{} is no date of the {} calendar; give one in years 0 to {}",
           to_text(date), name_of(clock.calendar), last_year);
    }
  }
}

Date date_at(const Clock& clock, std::int64_t nstep) {
  return add_seconds(clock.calendar, clock.start, nstep * clock.dt.count());
}

bool is_recordable(const Clock& clock, std::int64_t nstep) {
  return nstep <= std::numeric_limits<std::int32_t>::max() &&
         is_valid(clock.calendar, date_at(clock, nstep));
}

std::int64_t seconds_since_reference(const Clock& clock, std::int64_t nstep) {
  return to_seconds(clock.calendar, clock.start) + nstep * clock.dt.count() -
         to_seconds(clock.calendar, clock.reference.value_or(clock.start));
}

}  // namespace landio
