#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace landio {

inline constexpr int max_yaml_depth = 32;
/// How many values anchors and aliases may repeat. Each 64 bytes of text count as one more.
inline constexpr std::int64_t max_repeated_values = 100'000;

/// A YAML value as it was typed: no scalar is interpreted, and no repeated key is dropped.
struct Yaml {
  enum class Kind { null, scalar, list, map };
  Kind kind = Kind::null;
  int line = 0;
  std::string text{};
  bool quoted = false;
  std::string tag{};          ///< Empty unless the user wrote one.
  std::vector<Yaml> keys{};   ///< Of a map.
  std::vector<Yaml> items{};  ///< Of a list, or one for each key.
};

/// Reads one document. Throws a config error that names `source`, the line and the likely cause.
Yaml parse_yaml(std::string_view text, const std::string& source);

/// `text` as a double-quoted YAML scalar.
std::string yaml_quoted(const std::string& text);

}  // namespace landio
