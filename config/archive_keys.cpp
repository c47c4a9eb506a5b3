#include "config/archive_keys.hpp"

#include <algorithm>
#include <array>

#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

GivenAttributes as_global_attributes(const Yaml& map) {
  constexpr std::array landios{"case", "coordinates", "featureType", "short_first_interval"};
  GivenAttributes attributes = as_attributes(map);
  for (const GivenAttribute& attribute : attributes) {
    if (std::ranges::count(landios, attribute.name) == 0) continue;
    fail(ErrorKind::config, "{} tells readers what a file holds, so only landio sets it; remove it",
         attribute.name);
  }
  return attributes;
}

// JSON has no comments, so people write keys that begin with # or _.
Yaml without_comments(Yaml map) {
  for (auto i = std::ssize(map.keys); i-- > 0;) {
    if (!map.keys[i].text.starts_with('#') && !map.keys[i].text.starts_with('_')) continue;
    map.keys.erase(map.keys.begin() + i);
    map.items.erase(map.items.begin() + i);
  }
  return map;
}

}  // namespace

void read_tape_attributes(const Yaml& value, const KeyTarget& to) {
  const bool is_list = value.kind == Yaml::Kind::list && value.tag.empty();
  to.tape.attribute_sources.clear();
  for (const Yaml& item : is_list ? value.items : std::vector{value}) {
    AttributeSource& source = to.tape.attribute_sources.emplace_back();
    if (item.kind == Yaml::Kind::scalar) {
      source.path = as_text(item, "a path");
    } else {
      source.attributes = as_global_attributes(item);
    }
  }
}

void read_file_name(const Yaml& value, const KeyTarget& to) {
  to.tape.file_name = as_text(value, "a file's name, in quotes");
}

void gather_attributes(TapeSettings& tape,
                       const std::function<Yaml(const std::string& path)>& mapping_in) {
  GivenAttributes& all = tape.attributes;
  for (AttributeSource& source : tape.attribute_sources) {
    if (!source.path.empty()) {
      const Yaml map = without_comments(mapping_in(source.path));
      if (const auto error = attempt([&] { source.attributes = as_global_attributes(map); }))
        fail(ErrorKind::config, "{}: {}", source.path, error->what());
    }
    for (const GivenAttribute& attribute : source.attributes) {
      const auto earlier = std::ranges::find(all, attribute.name, &GivenAttribute::name);
      (earlier != all.end() ? *earlier : all.emplace_back()) = attribute;
    }
  }
  for (const GivenAttribute& attribute : all) {
    if (tape.split || attribute.text.find("{field}") == std::string::npos) continue;
    fail(ErrorKind::config,
         "{}: {{field}} needs a file for each field; set hist_split, or give other text",
         attribute.name);
  }
}

}  // namespace landio
