#include "config/named_files.hpp"

#include <map>

#include "config/archive_keys.hpp"
#include "config/define/definitions.hpp"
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
  for (auto& entry : settings.tapes) {
    TapeSettings& tape = entry.second;
    findings.check(located(place_of(tape.places, "hist_attributes"), "hist_attributes"), [&] {
      gather_attributes(tape,
                        [&](const auto& path) { return mapping_in(path, "hist_attributes"); });
    });
  }
}

}  // namespace landio
