#include "config/read_settings.hpp"

#include <algorithm>
#include <set>

#include "config/key_rules.hpp"
#include "config/keys.hpp"
#include "config/text/characters.hpp"
#include "config/text/nearest_name.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio {
namespace {

// A span of dates is a list itself, so only a list of lists has one for each tape. So are groups.
bool is_list_of_values(const Key& key, const Yaml& value) {
  if (value.kind != Yaml::Kind::list || !value.tag.empty()) return false;
  if (std::ranges::count(value.items, Yaml::Kind::list, &Yaml::kind) > 0) return true;
  const auto is_group = [](const Yaml& item) {
    return !is_blank(item) && !typed_level_named(item.text);
  };
  if (key.name == "hist_by_type" && !value.items.empty())
    return !std::ranges::all_of(value.items, is_group);
  return key.name != "hist_dates";
}

class SettingsReader {
 public:
  explicit SettingsReader(Findings& findings) : findings_(findings) {}

  // The host's defaults have no `source`. They draw no warnings, since the user did not type them.
  void read(const Yaml& map, std::string source) {
    source_ = std::move(source);
    lines_.clear();
    std::vector<Entry> entries;
    for (std::size_t i = 0; i < map.keys.size(); ++i) {
      const Yaml& key = map.keys[i];
      findings_.check(located(place(key), printable(key.text)), [&] {
        entries.push_back({identify(key), printable(key.text), place(key), &map.items[i]});
      });
    }
    for (const Entry& entry : entries) {
      apply(entry);
      given_.insert(entry.name.key->name);
    }
    if (source_.empty()) hosts_conventions_ = settings_.conventions;
  }

  Settings finish() {
    const Conventions& conventions = settings_.conventions;
    if (!given_.contains("hist_time_stamp")) settings_.stamp_at_end = conventions.stamps_the_end;
    if (!given_.contains("hist_layers")) settings_.layers_in_place = conventions.layers_in_place;
    if (!given_.contains("component")) settings_.component = conventions.component;
    if (!given_.contains("restart_dated_pointers"))
      settings_.restart_dated_pointers = conventions.dated_pointers;
    for (auto& [number, tape] : settings_.tapes) {
      if (tape.file_name.empty()) tape.conventions = conventions;
      tape.conventions.splits_instants = conventions.splits_instants;  // CIME needs the names.
      tape.stamp_at_end = given_.contains("hist_time_stamp") ? settings_.stamp_at_end
                                                             : tape.conventions.stamps_the_end;
    }
    if (settings_.under_cime) {
      find_inputs_beside_source();
      check_archiver_knows_names();
    }
    apply_key_rules(settings_, restart_n_, failed_, findings_);
    return std::move(settings_);
  }

 private:
  struct Entry {
    KeyName name;
    std::string typed;
    std::string where;
    const Yaml* value;
  };

  void check_archiver_knows_names() {
    if (!hosts_conventions_ ||
        hosts_conventions_->splits_instants == settings_.conventions.splits_instants)
      return;
    findings_.error(place_of(settings_.places, "conventions"),
                    "conventions: CIME would not archive this model's files under those names; "
                    "remove this key");
  }

  // The user keeps them in the case's folder, since CIME's run folder is scratch.
  void find_inputs_beside_source() {
    const auto resolve = [&](std::string& path) {
      if (!path.empty()) path = path_in(directory_of(source_), path);
    };
    resolve(settings_.definitions_file);
    for (auto& [number, tape] : settings_.tapes) {
      resolve(tape.sites);
      resolve(tape.map);
      for (AttributeSource& source : tape.attribute_sources) resolve(source.path);
    }
  }

  static bool is_element(const Entry& entry) {
    return entry.name.key->scope == Key::Scope::tape && entry.name.tape != 0;
  }

  [[nodiscard]] std::string place(const Yaml& value) const {
    return source_.empty() ? "" : fmt::format("{}:{}", source_, value.line);
  }

  KeyName identify(const Yaml& key) {
    const std::string typed = as_text(key, "a key");
    if (typed == "<<") fail(ErrorKind::config, "YAML merges are not supported; write the keys out");
    const KeyName name = find_key(typed);
    if (name.key == nullptr) {
      if (typed.find(no_break_space) != std::string::npos) reject(key, "a key");
      if (findings_.errors().size() >= max_suggestions) fail(ErrorKind::config, "unknown key");
      fail(ErrorKind::config, "unknown key; {}",
           suggesting("the nearest valid one is ", nearest_key(typed),
                      "remove it, or look it up in docs/configuration.md"));
    }
    if (given_.contains(name.key->name) && name.key->is_hosts_to_decide) {
      fail(ErrorKind::config, "the host model sets this key; remove it here, and {}",
           advice(settings_, "set it there", "use ./xmlchange or the model's user_nl file"));
    }
    const auto [first, is_new] = lines_.emplace(std::pair(name.key, name.tape), key.line);
    if (!is_new) {
      fail(ErrorKind::config, "repeated key, first set on line {}; keep one", first->second);
    }
    return name;
  }

  TapeSettings& tape(int number) {
    const auto [found, is_new] = settings_.tapes.try_emplace(number);
    if (is_new) {
      found->second.period = {Period::Unit::seconds, 86400};
      found->second.records_per_file = 30;
    }
    return found->second;
  }

  // `key(n)` wins over a list or a lone value, whichever comes first.
  void apply(const Entry& entry) {
    const Key& key = *entry.name.key;
    const Yaml& value = *entry.value;
    if (key.scope == Key::Scope::run || is_element(entry) || !is_list_of_values(key, value)) {
      if (!lines_.contains({&key, 1}) || entry.name.tape != 0) {
        store(entry, std::max(1, entry.name.tape), value, entry.where);
      }
    } else if (key.scope == Key::Scope::field_list) {
      for (const Yaml& item : value.items) store(entry, entry.name.tape, item, place(item));
    } else if (value.items.size() > max_tape_number) {
      findings_.error(entry.where, fmt::format("{}: the list is longer than the limit of {} tapes",
                                               entry.typed, max_tape_number));
    } else {
      int number = 0;
      for (const Yaml& item : value.items) {
        if (!lines_.contains({&key, ++number})) store(entry, number, item, entry.where);
      }
    }
  }

  void store(const Entry& entry, int number, const Yaml& value, const std::string& where) {
    const Key& key = *entry.name.key;
    const bool may_be_unset = key.scope != Key::Scope::run && key.default_value == "none";
    const bool holds_a_place = key.scope == Key::Scope::tape && &value != entry.value;
    if (may_be_unset && is_blank(value) && (holds_a_place || value.quoted)) return;
    const KeyTarget target{settings_, tape(number), restart_n_, where, findings_};
    if (findings_.check(located(where, entry.typed), [&] { key.read(value, target); })) {
      KeyPlaces& places = key.scope == Key::Scope::run ? settings_.places : target.tape.places;
      if (!source_.empty()) places[std::string(key.name)] = entry.where;
    } else {
      failed_.emplace(key.name);
    }
  }

  std::string source_;
  Findings& findings_;
  Settings settings_;
  std::optional<Conventions> hosts_conventions_;
  std::int64_t restart_n_ = 0;
  std::map<std::pair<const Key*, int>, int> lines_;
  std::set<std::string_view> given_;
  std::set<std::string> failed_;
};

const Yaml& checked_mapping(const Yaml& value, const std::string& source) {
  if (!value.tag.empty() || (value.kind != Yaml::Kind::map && value.kind != Yaml::Kind::null)) {
    fail(ErrorKind::config,
         "{}:{}: expected lines of 'key: value', with an ordinary space after the colon and '#' "
         "before comments; 'landio convert' turns a namelist into that",
         source, value.line);
  }
  return value;
}

const Yaml& group_in(const Yaml& root, const std::string& group, const std::string& source) {
  const Yaml* found = nullptr;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < root.keys.size(); ++i) {
    names.push_back(printable(root.keys[i].text));
    if (to_lower(root.keys[i].text) != to_lower(group)) continue;
    if (found != nullptr) {
      fail(ErrorKind::config, "{}:{}: the group {} is repeated; keep one", source,
           root.keys[i].line, group);
    }
    found = &root.items[i];
  }
  if (found == nullptr) {
    fail(ErrorKind::config, "{} has no top-level key {}; {}", source, group,
         suggesting("the nearest is ", nearest_name(group, names), "add it"));
  }
  return checked_mapping(*found, source);
}

}  // namespace

Settings read_settings(std::string_view text, const std::string& source, const std::string& group,
                       Findings& findings, std::string_view defaults) {
  if (std::ssize(text) > max_config_bytes) {
    fail(ErrorKind::config, "{} is larger than the limit of {} bytes; use patterns in long lists",
         source, max_config_bytes);
  }
  const Yaml root = parse_yaml(text, source);
  checked_mapping(root, source);
  const std::string host = "the host's defaults";
  SettingsReader reader(findings);
  if (!defaults.empty()) reader.read(checked_mapping(parse_yaml(defaults, host), host), "");
  reader.read(group.empty() ? root : group_in(root, group, source), source);
  return reader.finish();
}

Settings read_settings(const Yaml& mapping, const std::string& source, Findings& findings) {
  SettingsReader reader(findings);
  reader.read(mapping, source);
  return reader.finish();
}

}  // namespace landio
