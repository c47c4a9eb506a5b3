#include "config/named_files.hpp"

#include <fmt/format.h>

#include <map>

#include "config/archive_keys.hpp"
#include "config/define/definitions.hpp"
#include "config/name_pattern.hpp"
#include "core/text.hpp"

namespace landio {

void read_named_files(const std::function<std::string(const std::string&)>& text_of,
                      Settings& settings, Findings& findings) {
  std::map<std::string, Yaml> files;
  // A file may repeat the key that names it.
  const auto mapping_in = [&](const std::string& path, std::string_view key) -> const Yaml& {
    if (!files.contains(path)) files.emplace(path, parse_yaml(text_of(path), path));
    const Yaml& root = files.at(path);
    return root.keys.size() == 1 && to_lower(root.keys[0].text) == key ? root.items[0] : root;
  };
  if (const std::string& path = settings.definitions_file; !path.empty()) {
    findings.check(located(place_of(settings.places, "hist_define"), "hist_define"), [&] {
      read_definitions_file(mapping_in(path, "hist_define"), settings, findings);
    });
  }
  if (findings.errors().empty()) check_groups_of_tapes(settings, findings);
  for (auto& entry : settings.tapes) {
    TapeSettings& tape = entry.second;
    const auto where = [&](const std::string& key) {
      return located(place_of(tape.places, key), fmt::format("{}({})", key, entry.first));
    };
    const bool has_attributes = findings.check(where("hist_attributes"), [&] {
      gather_attributes(tape,
                        [&](const auto& path) { return mapping_in(path, "hist_attributes"); });
    });
    if (has_attributes && !tape.file_name.empty())
      findings.check(where("hist_file_name"), [&] { check_name_pattern(settings, tape); });
  }
}

}  // namespace landio
