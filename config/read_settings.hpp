#pragma once

#include <string>
#include <string_view>

#include "config/settings.hpp"
#include "config/text/yaml.hpp"
#include "core/findings.hpp"

namespace landio {

inline constexpr std::int64_t max_config_bytes = 1 << 20;

/// Reads YAML `text`, or its top-level key `group` if that is not empty. `source` names it in
/// messages. Text that is not one YAML mapping throws a config error. Every other problem goes
/// to `findings`, and leaves its key at the default. `defaults` is the host's YAML, which `text`
/// adds to and overrides.
Settings read_settings(std::string_view text, const std::string& source, const std::string& group,
                       Findings& findings, std::string_view defaults = {});
/// The same, from a mapping that is parsed already.
Settings read_settings(const Yaml& mapping, const std::string& source, Findings& findings);

}  // namespace landio
