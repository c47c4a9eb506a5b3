#pragma once

#include <span>
#include <string>
#include <string_view>

#include "config/settings.hpp"
#include "config/text/yaml.hpp"
#include "core/findings.hpp"

namespace landio {

inline constexpr int max_tape_number = 9999;

/// What a key's value is read into.
struct KeyTarget {
  Settings& run;
  TapeSettings& tape;
  std::int64_t& restart_n;
  const std::string& where;
  Findings& findings;  ///< For a value that can have several faults.
};

/// A row of the one table that the reader, the namelist converter and the manual follow.
struct Key {
  enum class Scope {
    run,
    tape,        ///< A list with one value per tape, a lone value, or `name(n)`.
    field_list,  ///< The tape's number is part of the name. Each entry is read by itself.
  };
  std::string_view name;
  Scope scope;
  std::string_view type;
  std::string_view default_value;
  std::string_view meaning;
  void (*read)(const Yaml& value, const KeyTarget& target);
};

std::span<const Key> all_keys();

/// A key as it was typed.
struct KeyName {
  const Key* key = nullptr;  ///< Null if the name is not one of landio's.
  int tape = 0;              ///< From `name(n)` or `hist_finclN`; else 0.
};

/// Ignores case. Throws a config error if a known key has a tape number that it cannot have.
KeyName find_key(std::string_view typed);
/// The valid key that is spelt most like `typed`; empty if none is close.
std::string nearest_key(std::string_view typed);

}  // namespace landio
