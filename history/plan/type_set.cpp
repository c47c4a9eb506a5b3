#include "history/plan/type_set.hpp"

#include <fnmatch.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

CodeRanges codes_named(const std::string& pattern,
                       const std::map<std::int32_t, std::string>& types) {
  CodeRanges codes;
  for (const auto& [code, name] : types) {
    if (!name.empty() && fnmatch(to_lower(pattern).c_str(), to_lower(name).c_str(), 0) == 0)
      codes.emplace_back(code, code);
  }
  return codes;
}

CodeRanges merged(CodeRanges ranges) {
  std::ranges::sort(ranges);
  CodeRanges apart;
  for (const auto& [first, last] : ranges) {
    if (apart.empty() || first > std::int64_t{apart.back().second} + 1)
      apart.emplace_back(first, last);
    apart.back().second = std::max(apart.back().second, last);
  }
  return apart;
}

}  // namespace

std::string format_word(const TypeSet& set) {
  std::vector<std::string> words;
  for (const Level level : subgrid_levels) {
    const auto& codes = set.codes[level];
    if (!codes) continue;
    words.emplace_back(format_word(level));
    for (const auto& [first, last] : *codes)
      words.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return joined(words, " ");
}

TypeSet type_set_of(const TypeGroup& group, const Catalogue& catalogue) {
  TypeSet set{group.name};
  for (const Level level : subgrid_levels) {
    const auto& types = group.types[level];
    if (!types) continue;
    CodeRanges codes = types->codes;
    for (const std::string& pattern : types->patterns)
      std::ranges::copy(codes_named(pattern, catalogue.types[level]), std::back_inserter(codes));
    set.level = level;
    set.codes[level] = merged(std::move(codes));
  }
  return set;
}

void check_group(const TypeGroup& group, const Catalogue& catalogue) {
  for (const Level level : subgrid_levels) {
    const auto& asked = group.types[level];
    const auto& types = catalogue.types[level];
    if (!asked) continue;
    if (types.empty()) {
      fail(ErrorKind::config,
           "group {}: this model's {}s have no type codes, or over {}; choose another level",
           group.name, name_of(level), max_type_codes);
    }
    for (const std::string& pattern : asked->patterns) {
      if (catalogue.has_assumed_types || !codes_named(pattern, types).empty()) continue;
      std::vector<std::string> names;
      for (const auto& type : types) {
        if (!type.second.empty()) names.push_back(type.second);
      }
      fail(ErrorKind::config, "group {}: no {} type of this run is named '{}'; give its code{}",
           group.name, name_of(level), pattern,
           names.empty() ? "" : ", or match one of " + first_few(names));
    }
  }
}

}  // namespace landio
