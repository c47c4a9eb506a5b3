#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/levels.hpp"

namespace landio {

struct Yaml;

/// Type codes, each pair from its first to its second.
using CodeRanges = std::vector<std::pair<std::int32_t, std::int32_t>>;

/// An entry of `hist_groups`. A point belongs to it if it matches on each level that is named.
struct TypeGroup {
  struct Types {
    CodeRanges codes;
    std::vector<std::string> patterns;  ///< Of the host's names.
  };
  std::string name;
  PerLevel<std::optional<Types>> types{};
};

/// Null if there is none of that name.
const TypeGroup* find_group(const std::vector<TypeGroup>& groups, const std::string& name);

/// The level with type codes that `word` names, in any case.
std::optional<Level> typed_level_named(std::string_view word);

/// Reads the value of `hist_groups`. Throws a config error.
std::vector<TypeGroup> as_groups(const Yaml& map);

}  // namespace landio
