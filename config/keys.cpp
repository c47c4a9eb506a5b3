#include "config/keys.hpp"

#include <algorithm>
#include <charconv>

#include "config/text/nearest_name.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// 0 unless all of `digits` is a valid tape number.
int tape_number_in(std::string_view digits) {
  int number = 0;
  const char* last = digits.data() + digits.size();
  const bool whole = std::from_chars(digits.data(), last, number).ptr == last;
  return whole && number >= 1 && number <= max_tape_number ? number : 0;
}

}  // namespace

KeyName find_key(std::string_view typed) {
  const std::string lower = to_lower(trimmed(typed));
  for (const Key& key : all_keys()) {
    if (!lower.starts_with(key.name)) continue;
    const std::string_view rest = trimmed(std::string_view(lower).substr(key.name.size()));
    if (key.scope == Key::Scope::field_list) {
      const int tape = tape_number_in(rest);
      if (tape == 0) {
        fail(ErrorKind::config, "the name ends in a tape number from 1 to {}, as in {}1",
             max_tape_number, key.name);
      }
      return {&key, tape};
    }
    if (rest.empty()) return {&key, 0};
    if (!rest.starts_with('(') || !rest.ends_with(')')) continue;
    if (key.scope == Key::Scope::run) {
      fail(ErrorKind::config, "it holds for the whole run; remove the tape number");
    }
    const int tape = tape_number_in(trimmed(rest.substr(1, rest.size() - 2)));
    if (tape == 0) fail(ErrorKind::config, "tapes are numbered from 1 to {}", max_tape_number);
    return {&key, tape};
  }
  return {};
}

std::string nearest_key(std::string_view typed) {
  const std::string_view stem = typed.substr(0, typed.find_last_not_of("0123456789() ") + 1);
  const int tape = std::max(1, tape_number_in(typed.substr(stem.size())));
  std::vector<std::string> names;
  for (const Key& key : all_keys()) names.emplace_back(key.name);
  std::string name = nearest_name(stem, names);
  if (name.empty()) return name;
  const Key::Scope scope = std::ranges::find(all_keys(), name, &Key::name)->scope;
  if (scope == Key::Scope::field_list) return name + std::to_string(tape);
  if (scope == Key::Scope::run || stem.size() == typed.size()) return name;
  return typed.ends_with(')') ? name + std::string(typed.substr(stem.size()))
                              : fmt::format("{}({})", name, tape);
}

}  // namespace landio
