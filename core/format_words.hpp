#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

#include "landio/array.hpp"
#include "landio/clock.hpp"

// Spellings that are part of the file formats, and must never change. Messages may quote them, but
// no text in a file may come from a helper for messages, such as name_of, to_text or joined.
namespace landio {

/// Also the level's dimension.
constexpr std::string_view format_word(Level level) {
  constexpr std::array words{"gridcell", "topounit", "landunit", "column", "pft", "global"};
  return words.at(static_cast<std::size_t>(level));
}

constexpr std::string_view format_word(Calendar calendar) {
  constexpr std::array words{"noleap", "gregorian", "all_leap", "360_day"};
  return words.at(static_cast<std::size_t>(calendar));
}

/// "YYYY-MM-DD hh:mm:ss", as in the units of time.
inline std::string format_word(const Date& date) {
  return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", date.year, date.month, date.day,
                     date.second / 3600, date.second / 60 % 60, date.second % 60);
}

/// Such as "-05:00", for that many seconds east of UTC.
inline std::string zone_word(std::int32_t offset) {
  const std::int32_t minutes = (offset < 0 ? -offset : offset) / 60;
  return fmt::format("{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

/// "YYYY-MM-DD-SSSSS", as in file names.
inline std::string file_stamp(const Date& date) {
  return fmt::format("{:04}-{:02}-{:02}-{:05}", date.year, date.month, date.day, date.second);
}

}  // namespace landio
