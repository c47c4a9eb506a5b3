#pragma once

#include <optional>
#include <string>

namespace landio {

/// Names the YAML that configures a run. Rank 0 reads it when a Recorder is made.
class Config {
 public:
  /// All defaults.
  Config() = default;
  /// `group` names a top-level key that holds landio's keys in a larger file.
  static Config from_file(std::string path, std::string group = {});
  static Config from_text(std::string yaml, std::string group = {});
  /// Lays this configuration over the host's own `yaml`. It replaces that one's values and adds to
  /// its lists of fields, but may not change the case's name, start, restart alarm or pointer.
  [[nodiscard]] Config with_defaults(std::string yaml) const;

 private:
  friend class ConfigReader;
  std::optional<std::string> path_;
  std::string text_;
  std::string group_;
  std::string defaults_;
};

}  // namespace landio
