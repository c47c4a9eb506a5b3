#pragma once

#include <map>
#include <string>

#include "config/settings.hpp"

// The braces of `hist_file_name`.
namespace landio {

/// What tells one of a case's history files from the others.
struct NameParts {
  std::string tape;   ///< Such as "h0".
  std::string field;  ///< On a split tape.
  Date first;
  Date last;
  /// The file's own text attributes, which win over the settings: it may be older than those.
  std::map<std::string, std::string> attributes{};
};

/// Relative to `output_dir`. Throws a config error unless that is a name inside it.
std::string final_name(const Settings& settings, const TapeSettings& tape, const NameParts& parts);
/// Throws a config error if no file of the tape could get a name.
void check_name_pattern(const Settings& settings, const TapeSettings& tape);
/// Throws a config error unless the name leads to a file inside the folder that it is relative to.
void check_stays_inside(const std::string& name);

}  // namespace landio
