#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "tools/json_writer.hpp"

namespace landio::bench {

/// In double quotes, as both JSON and YAML read it.
std::string in_quotes(std::string_view text);

/// A tree of named results, in the order of their arrival.
class Report {
 public:
  void set_number(std::string_view key, double value);
  void set_text(std::string_view key, std::string_view text);
  void set_true(std::string_view key);
  void set_section(std::string_view key, const Report& content);
  /// Made on first use. The reference stays valid.
  Report& section(std::string_view key);

  [[nodiscard]] std::string json() const;
  /// One indented `key: value` per line.
  [[nodiscard]] std::string text(const std::string& indent = {}) const;

 private:
  void write_to(JsonWriter& json) const;

  std::string key_;
  std::optional<std::variant<bool, std::int64_t, double, std::string>> value_;  ///< Or a section.
  std::list<Report> children_;
};

}  // namespace landio::bench
