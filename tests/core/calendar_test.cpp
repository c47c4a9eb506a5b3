#include "core/calendar.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <sstream>

#include "tests/support/expect_error.hpp"
#include "tests/support/scratch.hpp"

namespace landio::test {
namespace {

using namespace std::chrono_literals;

TEST(Calendar, DatesMatchCftime) {
  const Scratch scratch;
  const std::string command = CFTIME_DATES " > '" + scratch / "dates" + "'";
  const int status = std::system(command.c_str());
  if (WEXITSTATUS(status) == 77) GTEST_SKIP() << "python3-cftime is not installed";
  ASSERT_EQ(status, 0);
  std::istringstream lines(contents_of(scratch / "dates"));
  std::string name;
  std::int64_t offset = 0;
  Date date;
  int cases = 0;
  for (; lines >> name >> offset >> date.year >> date.month >> date.day >> date.second; ++cases) {
    const Calendar calendar = calendar_named(name).value();
    const std::int64_t origin = to_seconds(calendar, {1, 1, 1});
    ASSERT_EQ(to_text(to_date(calendar, origin + offset)), to_text(date)) << name;
    ASSERT_EQ(to_seconds(calendar, date) - origin, offset) << name << " " << to_text(date);
  }
  EXPECT_EQ(cases, 4 * 1900);
}

TEST(Calendar, TakesTheNamesOfCfAndElm) {
  EXPECT_EQ(calendar_named("NO_LEAP"), Calendar::noleap);
  EXPECT_EQ(calendar_named("365_day"), Calendar::noleap);
  EXPECT_EQ(calendar_named("GREGORIAN"), Calendar::gregorian);
  EXPECT_EQ(calendar_named("366_day"), Calendar::all_leap);
  EXPECT_EQ(calendar_named("360_day"), Calendar::day360);
  EXPECT_EQ(calendar_named("julian"), std::nullopt);
  EXPECT_EQ(name_of(Calendar::day360), "360_day");
}

TEST(Calendar, KnowsWhichDatesExist) {
  EXPECT_TRUE(is_valid(Calendar::gregorian, {2000, 2, 29}));
  EXPECT_FALSE(is_valid(Calendar::gregorian, {1900, 2, 29}));
  EXPECT_FALSE(is_valid(Calendar::noleap, {2000, 2, 29}));
  EXPECT_TRUE(is_valid(Calendar::all_leap, {1901, 2, 29}));
  EXPECT_TRUE(is_valid(Calendar::day360, {1, 2, 30}));
  EXPECT_FALSE(is_valid(Calendar::day360, {1, 1, 31}));
  for (const Date date : {Date{1, 0, 1}, Date{1, 13, 1}, Date{1, 1, 0}, Date{1, 1, 1, 86400},
                          Date{1, 1, 1, -1}, Date{-1, 1, 1}, Date{200001, 1, 1}}) {
    EXPECT_FALSE(is_valid(Calendar::noleap, date)) << to_text(date);
  }
}

TEST(Calendar, AddingMonthsSkipsNone) {
  EXPECT_EQ(add_months(Calendar::noleap, {2000, 1, 31, 60}, 1), (Date{2000, 2, 28, 60}));
  EXPECT_EQ(add_months(Calendar::gregorian, {2000, 1, 31}, 1), (Date{2000, 2, 29}));
  EXPECT_EQ(add_months(Calendar::gregorian, {2000, 1, 31}, 2), (Date{2000, 3, 31}));
  EXPECT_EQ(add_months(Calendar::gregorian, {2000, 2, 29}, 12), (Date{2001, 2, 28}));
  EXPECT_EQ(add_months(Calendar::day360, {2000, 12, 30}, 2), (Date{2001, 2, 30}));
}

TEST(Calendar, WritesDatesAsElmDoes) {
  EXPECT_EQ(to_ymd({1, 2, 1}), 10201);
  EXPECT_EQ(from_ymd(20001231, 5), (Date{2000, 12, 31, 5}));
  EXPECT_EQ(file_stamp({1, 2, 3, 1800}), "0001-02-03-01800");
  EXPECT_EQ(to_text(Date{1850, 12, 31, 86399}), "1850-12-31 23:59:59");
}

TEST(Clock, StepsEndAtMultiplesOfDt) {
  const Clock clock{.start = {2, 1, 1}, .dt = 1800s, .reference = Date{1, 1, 1}};
  EXPECT_EQ(date_at(clock, 1488), (Date{2, 2, 1}));
  EXPECT_EQ(seconds_since_reference(clock, 1), 365 * 86400 + 1800);
  // Past 2^31 steps.
  EXPECT_EQ(date_at({.dt = 1s}, 100LL * 365 * 86400 + 7), (Date{101, 1, 1, 7}));
}

TEST(Clock, ImpossibleOnesAreRefused) {
  EXPECT_TRUE(throws([] { check_clock({.dt = 0s}); }, ErrorKind::usage));
  EXPECT_TRUE(throws([] { check_clock({.start = {2001, 2, 29}}); }, ErrorKind::usage));
  EXPECT_TRUE(throws([] { check_clock({.reference = Date{1, 13, 1}}); }, ErrorKind::usage));
  EXPECT_NO_THROW(check_clock({}));
}

}  // namespace
}  // namespace landio::test
