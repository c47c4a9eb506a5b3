#include "config/values.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <set>

#include "config/text/characters.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

bool has_part(const Yaml& value, std::string_view part) {
  return value.text.find(part) != std::string::npos;
}

std::string describe_value(const Yaml& value) {
  if (!value.tag.empty()) return fmt::format("the YAML tag '{}'", printable(value.tag));
  if (value.kind == Yaml::Kind::null) return "an empty value";
  if (value.kind == Yaml::Kind::scalar) return fmt::format("'{}'", printable(value.text));
  return value.kind == Yaml::Kind::list ? "a list" : "a mapping";
}

std::string advice_on(const Yaml& value) {
  if (!value.tag.empty()) return "; remove the '!' (comments start with '#')";
  if (value.kind == Yaml::Kind::null) {
    return "; give a value, remove a doubled comma, or put a name such as NULL in quotes";
  }
  if (!is_utf8(value.text)) return "; save the file as UTF-8";
  if (has_part(value, no_break_space)) return "; it holds a no-break space: type an ordinary one";
  if (has_part(value, "\xE2\x80") || has_part(value, "\xE2\x88\x92")) {
    return "; it holds a typographic quote or dash, or an invisible mark: retype it";
  }
  if (has_part(value, " !")) return "; comments start with '#', not '!'";
  if (has_part(value, ": ")) return "; is a closing quote missing?";
  if (has_part(value, ",")) return "; a list goes in brackets, as in [a, b]";
  return "";
}

// Marks that a word processor or a Fortran habit left in a value that has no quotes.
bool has_stray_marks(const Yaml& value) {
  const auto starts = [&](std::string_view mark) { return value.text.starts_with(mark); };
  return !value.quoted &&
         (has_part(value, " !") || starts(no_break_space) || value.text.ends_with(no_break_space) ||
          value.text.ends_with(',') || starts("\u201C") || starts("\u2018"));
}

std::pair<double, double> as_bounds(const Yaml& value, double limit) {
  if (value.kind != Yaml::Kind::list || value.items.size() != 2) {
    fail(ErrorKind::config, "lat and lon each take two numbers, as in lat: [30, 60]");
  }
  return {as_number(value.items[0], -limit, limit), as_number(value.items[1], -limit, limit)};
}

std::optional<Date> as_end_of_span(const Yaml& value) {
  if (is_blank(value)) return std::nullopt;
  constexpr std::string_view expected = "null, or a date such as 2001-01-31 or 2001-01-31-43200";
  const auto date = date_in(as_text(value, expected));
  if (!date) reject(value, expected);
  return date;
}

}  // namespace

std::optional<double> number_in(std::string_view text) {
  std::string digits = to_lower(text);
  std::replace(digits.begin(), digits.end(), 'd', 'e');
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  double number = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::int64_t> whole_number_in(std::string_view text) {
  const auto number = number_in(text);
  if (!number || *number != std::trunc(*number) || std::abs(*number) > 9e15) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<Date> date_in(const std::string& text) {
  Date date;
  int used = 0;
  std::sscanf(text.c_str(), "%6d-%2d-%2d%n-%5d%n", &date.year, &date.month, &date.day, &used,
              &date.second, &used);
  const bool exists = is_valid(Calendar::all_leap, date) || is_valid(Calendar::day360, date);
  if (used == 0 || used != std::ssize(text) || !exists) return std::nullopt;
  return date;
}

void reject(const Yaml& value, std::string_view expected) {
  fail(ErrorKind::config, "expected {}, not {}{}", expected, describe_value(value),
       advice_on(value));
}

std::string as_text(const Yaml& value, std::string_view expected) {
  const std::string_view text = trimmed(value.text);
  if (value.kind != Yaml::Kind::scalar || !value.tag.empty() || has_stray_marks(value) ||
      std::any_of(text.begin(), text.end(), is_control) || !is_utf8(text)) {
    reject(value, expected);
  }
  return std::string(text);
}

bool is_blank(const Yaml& value) {
  return value.tag.empty() && (value.kind == Yaml::Kind::null ||
                               (value.kind == Yaml::Kind::scalar && trimmed(value.text).empty()));
}

std::string as_path(const Yaml& value) {
  if (has_part(value, ":")) reject(value, "a path without ':', which MPI-IO takes for a prefix");
  return as_text(value, "a path");
}

std::string as_output_path(const Yaml& value) {
  std::string path = as_path(value);
  if (path.starts_with('~') || fnmatch("*$[A-Za-z_{(]*", path.c_str(), 0) == 0) {
    fail(ErrorKind::config, "landio expands neither '~' nor '$' variables; write '{}' out",
         printable(path));
  }
  return path;
}

std::string as_file_name_part(const Yaml& value) {
  if (has_part(value, "/") || has_part(value, ":")) {
    reject(value, "part of a file name, without '/' or ':'");
  }
  return as_text(value);
}

std::string as_date_stamp(const Yaml& value) {
  constexpr std::string_view expected = "a date such as 2000-01-31-00000";
  std::string text = as_text(value, expected);
  if (const auto date = date_in(text); !date || file_stamp(*date) != text) reject(value, expected);
  return text;
}

bool as_logical(const Yaml& value) {
  const std::string word = to_lower(as_text(value, "true or false"));
  for (const char* yes : {"true", ".true.", "t", ".t.", "yes", "y", "on", "1"}) {
    if (word == yes) return true;
  }
  for (const char* no : {"false", ".false.", "f", ".f.", "no", "n", "off", "0"}) {
    if (word == no) return false;
  }
  reject(value, "true or false");
}

std::int64_t as_integer(const Yaml& value, std::int64_t lowest, std::int64_t highest) {
  const std::string expected = fmt::format("a whole decimal number from {} to {}", lowest, highest);
  const auto number = whole_number_in(as_text(value, expected));
  if (!number || *number < lowest || *number > highest) reject(value, expected);
  return *number;
}

double as_number(const Yaml& value, double lowest, double highest) {
  const std::string expected = fmt::format("a number from {} to {}", lowest, highest);
  const auto number = number_in(as_text(value, expected));
  if (!number || *number < lowest || *number > highest) reject(value, expected);
  return *number;
}

std::optional<Period> unit_named(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  if (word == "step") return Period{Period::Unit::steps, 1};
  if (word == "second") return Period{Period::Unit::seconds, 1};
  if (word == "minute") return Period{Period::Unit::seconds, 60};
  if (word == "hour") return Period{Period::Unit::seconds, 3600};
  if (word == "day") return Period{Period::Unit::seconds, seconds_per_day};
  if (word == "month") return Period{Period::Unit::months, 1};
  if (word == "year") return Period{Period::Unit::months, 12};
  return std::nullopt;
}

std::optional<Period> period_in(std::string_view words) {
  for (const Period& named : {season, calendar_day}) {
    if (words == format_word(named)) return named;
  }
  const std::size_t split = words.find_last_of("0123456789") + 1;
  const auto count = whole_number_in(words.substr(0, split));
  const auto unit = unit_named(trimmed(words.substr(split)));
  if (!count || !unit || *count < 1 || *count > max_count) return std::nullopt;
  return Period{unit->unit, unit->count * *count};
}

Period as_period(const Yaml& value) {
  const std::string expected = fmt::format(
      "0 (monthly), steps, negative hours, daily, season, or words such as '3 hours', '1 day' or "
      "'1 year', with a whole count up to {}",
      max_count);
  const std::string text = to_lower(as_text(value, expected));
  if (const auto code = whole_number_in(text); code && std::abs(*code) <= max_count) {
    if (*code == 0) return {Period::Unit::months, 1};
    return *code > 0 ? Period{Period::Unit::steps, *code}
                     : Period{Period::Unit::seconds, -*code * 3600};
  }
  const auto period = period_in(text);
  if (!period) reject(value, expected);
  return *period;
}

DateSpan as_date_span(const Yaml& value) {
  if (value.kind != Yaml::Kind::list || value.items.size() != 2 || !value.tag.empty()) {
    reject(value, "two dates, as in [2001-01-01, 2011-01-01] or [2001-01-01, null]");
  }
  const DateSpan span{as_end_of_span(value.items[0]), as_end_of_span(value.items[1])};
  if (span.from && span.to && !is_before(*span.from, *span.to)) {
    fail(ErrorKind::config, "the span {} is empty; give the earlier date first", format_word(span));
  }
  return span;
}

std::vector<Rounding> as_roundings(const Yaml& value) {
  const auto bits_in = [](const Yaml& item) { return static_cast<int>(as_integer(item, 1, 52)); };
  if (value.kind != Yaml::Kind::map || !value.tag.empty()) return {{"*", bits_in(value)}};
  std::vector<Rounding> roundings;
  std::set<std::string> seen;
  for (std::size_t i = 0; i < value.keys.size(); ++i) {
    const FieldRequest request = as_field_request(value.keys[i]);
    if (request.reduction) reject(value.keys[i], "a name without a flag, such as TSA or TSA_max");
    if (!seen.insert(request.name).second) reject(value.keys[i], "each name once");
    roundings.push_back({request.name, bits_in(value.items[i])});
  }
  return roundings;
}

Reduction as_reduction(const Yaml& value) {
  const auto reduction = reduction_from_flag(as_text(value, known_flags));
  if (!reduction) reject(value, known_flags);
  return *reduction;
}

Region as_region(const Yaml& value) {
  constexpr std::string_view form = "{lat: [south, north], lon: [west, east]}";
  if (value.kind != Yaml::Kind::map || value.keys.empty() || !value.tag.empty())
    reject(value, form);
  Region region;
  std::set<bool> seen;
  for (std::size_t i = 0; i < value.keys.size(); ++i) {
    const bool is_lat = as_choice<bool>(value.keys[i], {{"lat", true}, {"lon", false}});
    if (!seen.insert(is_lat).second) reject(value.keys[i], "lat and lon once each");
    if (is_lat) {
      std::tie(region.south, region.north) = as_bounds(value.items[i], 90);
    } else {
      std::tie(region.west, region.east) = as_bounds(value.items[i], 360);
    }
  }
  if (region.south > region.north) {
    fail(ErrorKind::config, "lat goes from south to north; write [{}, {}]", region.north,
         region.south);
  }
  if (std::abs(region.east - region.west) > 360) {
    fail(ErrorKind::config, "lon spans more than 360 degrees; narrow it");
  }
  return region;
}

FieldRequest as_field_request(const Yaml& value) {
  if (value.kind == Yaml::Kind::map && value.keys.size() == 1) {
    fail(ErrorKind::config, "write \"{}:flag\" with no space after the colon, or the name alone",
         printable(value.keys[0].text));
  }
  const std::string text = as_text(value, "a field's name");
  const std::size_t colon = text.find(':');
  FieldRequest request;
  request.name = trimmed(std::string_view(text).substr(0, colon));
  std::string plain = request.name;
  std::replace_if(
      plain.begin(), plain.end(), [](char c) { return c == '*' || c == '?'; }, 'x');
  if (!is_valid_name(plain)) {
    const bool spaced = plain.find(' ') != std::string::npos;
    reject(value, spaced ? "one field's name, with a comma before the next" : "a field's name");
  }
  if (colon != std::string::npos) {
    request.reduction = reduction_from_flag(trimmed(std::string_view(text).substr(colon + 1)));
    if (!request.reduction) reject(value, fmt::format("a flag {} after the colon", known_flags));
  }
  return request;
}

}  // namespace landio
