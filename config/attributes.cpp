#include "config/attributes.hpp"

#include <algorithm>
#include <set>

#include "config/text/characters.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

// A compressed file holds none of 64 KiB.
constexpr std::size_t most_bytes = 60'000;
constexpr std::size_t most_attributes = 1000;

// Not 007 or 1d3, which in an attribute are more likely labels.
bool is_number(const Yaml& value) {
  const std::string& text = value.text;
  const bool is_padded = text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9';
  return value.kind == Yaml::Kind::scalar && value.tag.empty() && !value.quoted && !is_padded &&
         text.find_first_of("dD") == std::string::npos && number_in(text);
}

GivenAttribute as_named_value(std::string name, const Yaml& value) {
  constexpr std::string_view expected = "text, a number or a list of numbers";
  if (value.kind != Yaml::Kind::list && !is_number(value)) {
    if (value.kind != Yaml::Kind::scalar) reject(value, expected);
    Yaml on_one_line = value;
    std::ranges::replace_if(
        on_one_line.text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    as_text(on_one_line, expected);
    return {std::move(name), ValueType::text, value.text};
  }
  GivenAttribute attribute{std::move(name), ValueType::int32, value.text};
  for (const Yaml& item : value.kind == Yaml::Kind::list ? value.items : std::vector{value}) {
    if (!is_number(item)) reject(item, "only numbers in a list; put text in one pair of quotes");
    const double number = attribute.numbers.emplace_back(number_in(item.text).value_or(0));
    if (item.text.find_first_of(".eE") != std::string::npos || std::abs(number) > 2'147'483'647)
      attribute.type = ValueType::float64;
  }
  if (attribute.numbers.empty()) reject(value, expected);
  return attribute;
}

}  // namespace

GivenAttributes as_attributes(const Yaml& map) {
  if (map.kind != Yaml::Kind::map || !map.tag.empty()) reject(map, "lines of 'name: value'");
  if (map.keys.size() > most_attributes)
    fail(ErrorKind::config, "more attributes than the limit of {}; drop some", most_attributes);
  GivenAttributes attributes;
  std::set<std::string> seen;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const std::string name = as_text(map.keys[i], "an attribute's name");
    if (!is_valid_name(name) || name.starts_with('_') || name.starts_with("landio_")) {
      reject(map.keys[i],
             "a name of letters, digits and _ . + - that begins with neither _ nor landio_");
    }
    if (!seen.insert(name).second) reject(map.keys[i], "each attribute once");
    if (const auto error =
            attempt([&] { attributes.push_back(as_named_value(name, map.items[i])); }))
      fail(ErrorKind::config, "{}: {}", name, error->what());
    if (attributes.back().text.size() + 8 * attributes.back().numbers.size() > most_bytes)
      fail(ErrorKind::config, "{} is past the limit of {} bytes; shorten it", name, most_bytes);
  }
  return attributes;
}

}  // namespace landio
