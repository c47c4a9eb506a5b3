#include "core/period.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "core/schedule.hpp"

namespace landio::test {
namespace {

using namespace std::chrono_literals;
using Unit = Period::Unit;
using Steps = std::vector<std::int64_t>;

// Found step by step. Counting and jumping must agree with that.
Steps due_steps(const Schedule& schedule, std::int64_t origin, std::int64_t last) {
  Steps steps;
  for (std::int64_t n = origin + 1; n <= last; ++n) {
    if (!schedule.is_due(n)) continue;
    steps.push_back(n);
    EXPECT_EQ(schedule.nth(std::ssize(steps), origin, last), n);
  }
  EXPECT_EQ(schedule.count(origin, last), std::ssize(steps));
  EXPECT_EQ(schedule.nth(std::ssize(steps) + 1, origin, last), last);
  return steps;
}

Steps interval_ends(const Period& period, const Clock& clock, std::int64_t last) {
  return due_steps({period, clock}, 0, last);
}

Steps completions(const Period& period, const Clock& clock, std::int64_t origin,
                  std::int64_t last) {
  return due_steps({period, clock, origin}, origin, last);
}

TEST(Period, FixedIntervalsCountFromTheStartNotFromMidnight) {
  const Clock clock{.start = {2000, 1, 1, 3600}, .dt = 1800s};
  EXPECT_EQ(interval_ends({Unit::seconds, 86400}, clock, 100), (Steps{48, 96}));
  EXPECT_EQ(interval_ends({Unit::steps, 7}, clock, 21), (Steps{7, 14, 21}));
}

TEST(Period, MonthsFollowTheCalendar) {
  const Period month{Unit::months, 1};
  EXPECT_EQ(interval_ends(month, {.dt = 1800s}, 2900), (Steps{1488, 2832}));
  EXPECT_EQ(interval_ends(month, {Calendar::gregorian, {2000, 1, 15}, 24h}, 80),
            (Steps{17, 46, 77}));
  EXPECT_EQ(interval_ends(month, {Calendar::day360, {1, 1, 1}, 24h}, 60), (Steps{30, 60}));
}

TEST(Period, AMonthEndsWithTheStepThatCrossesIt) {
  EXPECT_EQ(interval_ends({Unit::months, 1}, {.dt = 7h}, 110), (Steps{107}));
  EXPECT_EQ(interval_ends({Unit::months, 1}, {.dt = 45 * 24h}, 4), (Steps{1, 2, 3, 4}));
}

TEST(Period, QuartersAndYearsEndWithTheCalendars) {
  const Clock clock{.start = {1, 2, 1}, .dt = 24h};
  EXPECT_EQ(interval_ends({Unit::months, 3}, clock, 160), (Steps{59, 150}));
  EXPECT_EQ(interval_ends({Unit::months, 12}, clock, 700), (Steps{334, 699}));
}

TEST(Period, RestartsCountFromTheSegmentsStart) {
  const Clock clock{.start = {1, 1, 1}, .dt = 24h};
  EXPECT_EQ(completions({Unit::steps, 4}, clock, 3, 12), (Steps{7, 11}));
  EXPECT_EQ(completions({Unit::seconds, 2 * 86400}, clock, 3, 8), (Steps{5, 7}));
  // From 31 January: 28 February, 31 March, 30 April.
  EXPECT_EQ(completions({Unit::months, 1}, clock, 30, 125), (Steps{58, 89, 119}));
}

TEST(Period, ComparesAndPrintsAsUsersWriteIt) {
  EXPECT_TRUE(is_whole_steps({Unit::seconds, 3600}, 1800s));
  EXPECT_FALSE(is_whole_steps({Unit::seconds, 3600}, 2400s));
  EXPECT_FALSE(is_whole_steps({Unit::seconds, 3600}, 3h));
  EXPECT_EQ(in_seconds_or_months({Unit::steps, 48}, 1800s), (Period{Unit::seconds, 86400}));
  EXPECT_EQ(format_word(Period{Unit::seconds, 10800}), "3 hours");
  EXPECT_EQ(format_word(Period{Unit::months, 1}), "1 month");
  EXPECT_EQ(format_word(Period{Unit::steps, 48}), "48 steps");
}

}  // namespace
}  // namespace landio::test
