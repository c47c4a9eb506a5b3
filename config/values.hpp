#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/settings.hpp"
#include "config/text/yaml.hpp"
#include "core/text.hpp"

// Each function reads one value, or throws a config error whose text follows the key's name.
namespace landio {

/// Small enough that a count of days, in seconds, is far from overflow.
inline constexpr std::int64_t max_count = 1'000'000'000;

/// Decimal, with Fortran's `1d3` too. Nothing for other text, NaN and Inf included.
std::optional<double> number_in(std::string_view text);
std::optional<std::int64_t> whole_number_in(std::string_view text);
/// YYYY-MM-DD or YYYY-MM-DD-SSSSS, of a day that some calendar has.
std::optional<Date> date_in(const std::string& text);

/// Throws "expected <expected>, not <value>", with advice if the mistake is a known one.
[[noreturn]] void reject(const Yaml& value, std::string_view expected);

/// One line of UTF-8 without its outer blanks.
std::string as_text(const Yaml& value, std::string_view expected = "text");
/// Null or blank: a place holder in a list.
bool is_blank(const Yaml& value);
/// A path that MPI-IO can take.
std::string as_path(const Yaml& value);
/// The same for one that landio makes, where what only a shell expands would go unnoticed.
std::string as_output_path(const Yaml& value);
std::string as_file_name_part(const Yaml& value);
/// A date as file names have it.
std::string as_date_stamp(const Yaml& value);
bool as_logical(const Yaml& value);
std::int64_t as_integer(const Yaml& value, std::int64_t lowest, std::int64_t highest);
double as_number(const Yaml& value, double lowest, double highest);
/// Such as "3 hours" or "season", in lower case. Nothing for other text.
std::optional<Period> period_in(std::string_view words);
/// ELM's sign-coded integer, or such words.
Period as_period(const Yaml& value);
/// One "step", "second", "minute", "hour", "day", "month" or "year", plural or not.
std::optional<Period> unit_named(std::string_view word);
DateSpan as_date_span(const Yaml& value);
/// A number of bits, or a mapping of names and patterns to those.
std::vector<Rounding> as_roundings(const Yaml& value);
Reduction as_reduction(const Yaml& value);
Region as_region(const Yaml& value);
/// "NAME" or "NAME:flag".
FieldRequest as_field_request(const Yaml& value);

/// The meaning of one of a few words, in any case.
template <class T>
T as_choice(const Yaml& value, const std::vector<std::pair<std::string_view, T>>& choices) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.emplace_back(choice.first);
  const std::string expected = "one of " + joined(words, ", ");
  const std::string typed = to_lower(as_text(value, expected));
  for (const auto& [word, meaning] : choices) {
    if (typed == to_lower(word)) return meaning;
  }
  reject(value, expected);
}

}  // namespace landio
