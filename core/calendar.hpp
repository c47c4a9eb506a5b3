#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/format_words.hpp"

namespace landio {

inline constexpr std::int64_t seconds_per_day = 86400;
inline constexpr int last_year = 200000;

/// For messages.
constexpr std::string_view name_of(Calendar calendar) {
  return format_word(calendar);
}
/// Takes CF's names and their aliases, and ELM's NO_LEAP and GREGORIAN.
std::optional<Calendar> calendar_named(std::string_view name);

int days_in_month(Calendar calendar, int year, int month);
/// Years run from 0 to 200,000, so that YYYYMMDD fits an int.
bool is_valid(Calendar calendar, const Date& date);
bool is_before(const Date& a, const Date& b);
/// Seconds since the start of year 0.
std::int64_t to_seconds(Calendar calendar, const Date& date);
Date to_date(Calendar calendar, std::int64_t seconds);
Date add_seconds(Calendar calendar, const Date& date, std::int64_t seconds);
/// A day that the new month lacks becomes its last day.
Date add_months(Calendar calendar, const Date& date, std::int64_t months);
/// Months since the start of year 0.
std::int64_t month_number(const Date& date);

/// ELM's YYYYMMDD.
int to_ymd(const Date& date);
Date from_ymd(int ymd, int second);
/// For messages: "YYYY-MM-DD hh:mm:ss".
std::string to_text(const Date& date);

/// Throws a usage error if the clock's dates or step are impossible.
void check_clock(const Clock& clock);
Date date_at(const Clock& clock, std::int64_t nstep);
/// Whether files can hold that step's number and date.
bool is_recordable(const Clock& clock, std::int64_t nstep);
/// From the reference date to the end of step `nstep`.
std::int64_t seconds_since_reference(const Clock& clock, std::int64_t nstep);

}  // namespace landio
