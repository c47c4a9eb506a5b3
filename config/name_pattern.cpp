#include "config/name_pattern.hpp"

#include <algorithm>
#include <array>

#include "config/text/characters.hpp"
#include "config/text/nearest_name.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr std::string_view date_letters = "YmdHMS";  // Largest first.

std::string date_by_format(const Date& date, std::string_view format) {
  const std::array numbers{
      date.year, date.month, date.day, date.second / 3600, date.second / 60 % 60, date.second % 60};
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      text += format[at];
      continue;
    }
    const auto unit = ++at < format.size() ? date_letters.find(format[at]) : std::string::npos;
    if (unit == std::string::npos) {
      fail(ErrorKind::config, "'{}' is no format of a date; use %Y, %m, %d, %H, %M and %S",
           printable(format));
    }
    text += fmt::format("{:0{}}", numbers.at(unit), unit == 0 ? 4 : 2);
  }
  return text;
}

std::string attribute_in_name(const TapeSettings& tape, const NameParts& parts,
                              const std::string& key) {
  const auto given = std::ranges::find(tape.attributes, key, &GivenAttribute::name);
  if (given == tape.attributes.end()) {
    std::vector<std::string> known{"case", "tape", "field"};
    for (const GivenAttribute& attribute : tape.attributes) known.push_back(attribute.name);
    fail(ErrorKind::config, "{{{}}} is no key of this tape's hist_attributes; {}", printable(key),
         suggesting("the nearest is ", nearest_name(key, known),
                    "add it there, or use {case}, {tape}, {field}, {first:%Y%m} or {last:%Y%m}"));
  }
  const auto holds = [&](const char* part) { return given->text.find(part) != std::string::npos; };
  if (holds("{uuid}") || holds("{created}")) {
    fail(ErrorKind::config,
         "{{{}}} would give a file another name each time that it is written; use another key",
         key);
  }
  const auto own = parts.attributes.find(key);
  return own != parts.attributes.end() ? own->second
                                       : replaced(given->text, "{field}", parts.field);
}

std::string value_in_name(const Settings& settings, const TapeSettings& tape,
                          const NameParts& parts, const std::string& key) {
  if (key.starts_with("first:")) return date_by_format(parts.first, key.substr(6));
  if (key.starts_with("last:")) return date_by_format(parts.last, key.substr(5));
  if (key == "first" || key == "last")
    fail(ErrorKind::config, "{{{0}}} needs a format, as in {{{0}:%Y%m}}", key);
  if (key == "case") return settings.caseid + settings.inst_suffix;
  if (key == "tape") return parts.tape;
  if (key == "field" && !tape.split)
    fail(ErrorKind::config, "{{field}} needs a file for each field; set hist_split, or remove it");
  if (key == "field") return parts.field;
  std::string text = attribute_in_name(tape, parts, key);
  if (text.empty() || text.find('/') != std::string::npos) {
    fail(ErrorKind::config, "{{{}}} is '{}', but in a name it must be some text without '/'", key,
         printable(text));
  }
  return text;
}

}  // namespace

void check_stays_inside(const std::string& name) {
  constexpr std::size_t longest_part = 255;
  constexpr std::size_t longest_name = 2000;
  if (std::ranges::any_of(name, is_control))
    fail(ErrorKind::config, "'{}' holds a control character; remove it", printable(name));
  auto parts = stream_of(name + "/");
  for (std::string part; std::getline(parts, part, '/');) {
    if (part.empty() || part == "." || part == "..") {
      fail(ErrorKind::config,
           "'{}' is no file inside output_dir; remove any '..', '.' or spare '/' from its folders",
           printable(name));
    }
    if (part.size() <= longest_part && name.size() <= longest_name) continue;
    fail(ErrorKind::config,
         "'{}' is past the limit of {} bytes a folder or file, or {} in all; shorten it",
         printable(name), longest_part, longest_name);
  }
}

// One pass, so that braces in a value stay text.
std::string final_name(const Settings& settings, const TapeSettings& tape, const NameParts& parts) {
  std::string name;
  std::string_view left = tape.file_name;
  for (auto open = left.find_first_of("{}"); open != std::string::npos;
       open = left.find_first_of("{}")) {
    const auto close = left.find_first_of("{}", open + 1);
    if (left[open] != '{' || close == std::string::npos || left[close] != '}')
      fail(ErrorKind::config, "a brace in '{}' has no partner; mend it", printable(tape.file_name));
    name += left.substr(0, open);
    name +=
        value_in_name(settings, tape, parts, std::string(left.substr(open + 1, close - open - 1)));
    left.remove_prefix(close + 1);
  }
  name += left;
  check_stays_inside(name);
  return name;
}

void check_name_pattern(const Settings& settings, const TapeSettings& tape) {
  const auto name_at = [&](const Date& date) {
    return final_name(settings, tape, {"h0", "FIELD", date, date});
  };
  const std::string name = name_at({2000, 1, 1});
  if (name.starts_with('~') || name.starts_with('$'))
    fail(ErrorKind::config, "landio expands neither '~' nor '$'; give a name inside output_dir");
  if (settings.under_cime && name.find('/') == std::string::npos) {
    fail(ErrorKind::config,
         "CIME's archiver may misread such a name in its run folder; put a folder before it");
  }
  // Each differs from that date in one unit.
  constexpr std::array<Date, 6> others{{{2001, 1, 1},
                                        {2000, 2, 1},
                                        {2000, 1, 2},
                                        {2000, 1, 1, 3600},
                                        {2000, 1, 1, 60},
                                        {2000, 1, 1, 1}}};
  for (std::size_t unit = 1; unit < others.size(); ++unit) {
    if (name_at(others.at(unit)) == name || name_at(others.at(unit - 1)) != name) continue;
    fail(ErrorKind::config, "names with %{} but without %{} would repeat; add that",
         date_letters[unit], date_letters[unit - 1]);
  }
  if (!name.ends_with(".nc"))
    fail(ErrorKind::config, "tools find NetCDF files by their ending; end the name with .nc");
}

}  // namespace landio
