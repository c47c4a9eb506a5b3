#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/levels.hpp"

namespace landio {

struct Yaml;

/// An entry of `hist_groups`. A point belongs to it if it matches on each level that is named.
struct TypeGroup {
  struct Types {
    std::vector<std::int32_t> codes;
    std::vector<std::string> patterns;  ///< Of the host's names.

    [[nodiscard]] bool empty() const { return codes.empty() && patterns.empty(); }
  };
  std::string name;
  PerLevel<Types> types{};
};

/// The level with type codes that `word` names, in any case.
std::optional<Level> typed_level_named(std::string_view word);

/// Reads the value of `hist_groups`. Throws a config error.
std::vector<TypeGroup> as_groups(const Yaml& map);

}  // namespace landio
