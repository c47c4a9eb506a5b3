#pragma once

#include <chrono>
#include <optional>

namespace landio {

/// `gregorian` is proleptic, as in ELM.
enum class Calendar { noleap = 0, gregorian = 1, all_leap = 2, day360 = 3 };

struct Date {
  int year = 1;
  int month = 1;
  int day = 1;
  int second = 0;  ///< Seconds after midnight.

  friend bool operator==(const Date&, const Date&) = default;
};

/// Step n ends at `start + n * dt`.
struct Clock {
  Calendar calendar = Calendar::noleap;
  Date start{};
  std::chrono::seconds dt{1800};
  std::optional<Date> reference{};  ///< Origin of the time axis; `start` if absent.
};

}  // namespace landio
