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

/// A row of the one table that the reader and the namelist converter follow. What each key means
/// is in docs/configuration.md, which a test holds to the table.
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
  void (*read)(const Yaml& value, const KeyTarget& target);
  /// A host that sets it acts on it itself, so no file may tell landio otherwise.
  bool is_hosts_to_decide = false;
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
