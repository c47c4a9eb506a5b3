#include "config/define/groups.hpp"

#include <algorithm>
#include <utility>

#include "config/text/characters.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

constexpr std::size_t most_groups = 1000;

TypeGroup::Types as_types(const Yaml& value) {
  constexpr std::string_view expected = "a type's code, a range such as 1-8, or a type's name";
  TypeGroup::Types types;
  for (const Yaml& item : value.kind == Yaml::Kind::list ? value.items : std::vector{value}) {
    const std::string text = as_text(item, expected);
    if (text.find_first_not_of("0123456789+-:., ") != std::string::npos) {
      types.patterns.push_back(text);
      continue;
    }
    const std::size_t dash = text.find('-', 1);
    const auto first = whole_number_in(trimmed(std::string_view(text).substr(0, dash)));
    const auto last = whole_number_in(trimmed(std::string_view(text).substr(dash + 1)));
    if (!first || !last || *first > *last || !std::in_range<std::int32_t>(*first) ||
        !std::in_range<std::int32_t>(*last)) {
      reject(item, expected);
    }
    types.codes.emplace_back(*first, *last);
  }
  return types;
}

void read_levels(const Yaml& map, TypeGroup& group) {
  if (map.kind != Yaml::Kind::map || map.keys.empty() || !map.tag.empty())
    reject(map, "types by level, as in {pft: [1, 2]}");
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const auto level = typed_level_named(map.keys[i].text);
    if (!level) reject(map.keys[i], "pft, column or landunit");
    if (group.types[*level]) reject(map.keys[i], "each level once");
    group.types[*level] = as_types(map.items[i]);
  }
}

}  // namespace

std::optional<Level> typed_level_named(std::string_view word) {
  for (const Level level : {Level::landunit, Level::column, Level::pft}) {
    if (to_lower(trimmed(word)) == name_of(level)) return level;
  }
  return std::nullopt;
}

const TypeGroup* find_group(const std::vector<TypeGroup>& groups, const std::string& name) {
  const auto found = std::ranges::find(groups, name, &TypeGroup::name);
  return found != groups.end() ? &*found : nullptr;
}

std::vector<TypeGroup> as_groups(const Yaml& map) {
  if (map.kind != Yaml::Kind::map || !map.tag.empty())
    reject(map, "lines such as 'tree: {pft: [1, 2]}'");
  if (map.keys.size() > most_groups)
    fail(ErrorKind::config, "more groups than the limit of {}; drop some", most_groups);
  std::vector<TypeGroup> groups;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const std::string name = as_text(map.keys[i], "a name");
    if (!is_valid_name(name) || typed_level_named(name))
      reject(map.keys[i], "a name of letters, digits and _ . + - that is not a level's");
    if (find_group(groups, name) != nullptr) reject(map.keys[i], "each group once");
    TypeGroup& group = groups.emplace_back(TypeGroup{name});
    if (const auto error = attempt([&] { read_levels(map.items[i], group); }))
      fail(ErrorKind::config, "{}: {}", name, error->what());
  }
  return groups;
}

}  // namespace landio
