#include "config/namelist/convert_namelist.hpp"

#include <algorithm>
#include <set>

#include "config/keys.hpp"
#include "config/namelist/namelist_array.hpp"
#include "config/read_settings.hpp"
#include "config/text/characters.hpp"
#include "config/text/nearest_name.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// Fortran looks only at the first letter, after an optional period.
std::optional<bool> fortran_logical(const NamelistValue& value) {
  const std::string word = to_lower(value.text.substr(value.text.starts_with('.') ? 1 : 0, 1));
  if (value.quoted || (word != "t" && word != "f")) return std::nullopt;
  return word == "t";
}

Yaml scalar_of(const NamelistValue& value, std::string_view type) {
  Yaml scalar{.kind = Yaml::Kind::scalar, .line = value.line};
  const auto number = whole_number_in(value.text);
  const auto logical = fortran_logical(value);
  if (number && (type.starts_with("integer") || type == "period")) {
    scalar.text = std::to_string(*number);
  } else if (const auto real = number_in(value.text); real && type == "number") {
    scalar.text = fmt::format("{}", *real);
  } else if (logical && type == "logical") {
    scalar.text = *logical ? "true" : "false";
  } else {
    scalar.text = trimmed(value.text);
    scalar.quoted = true;
  }
  return scalar;
}

std::string scalar_text(const Yaml& scalar) {
  return scalar.quoted ? yaml_quoted(scalar.text) : scalar.text;
}

std::string yaml_line(const Yaml& key, const Yaml& value) {
  if (value.kind == Yaml::Kind::scalar)
    return fmt::format("{}: {}\n", key.text, scalar_text(value));
  constexpr std::size_t width = 98;
  std::string text = key.text + ": [";
  std::size_t line_start = 0;
  for (const Yaml& item : value.items) {
    const std::string entry = scalar_text(item);
    if (&item != value.items.data()) {
      const bool fits = text.size() - line_start + entry.size() < width;
      if (!fits) line_start = text.size() + 2;
      text += fits ? ", " : ",\n  ";
    }
    text += entry;
  }
  return text + "]\n";
}

class Converter {
 public:
  Converter(std::string source, Findings& findings)
      : source_(std::move(source)), findings_(findings) {}

  Yaml convert(const Namelist& namelist) {
    for (const Assignment& assignment : namelist.assignments) {
      try {
        take(assignment, namelist.has_groups);
      } catch (const Error& error) {
        fail(ErrorKind::config, "{}: {}: {}", place(assignment.line), assignment.name,
             error.what());
      }
    }
    if (!foreign_.empty()) {
      findings_.warn(source_, fmt::format("left out, as not among landio's keys ({}): {}",
                                          foreign_.size(), joined(foreign_, ", ")));
    }
    for (const auto& name : order_) emit(name, variables_.at(name));
    add_implied_start_type();
    return std::move(mapping_);
  }

 private:
  struct Variable {
    const Key* key;
    NamelistArray array;
  };

  [[nodiscard]] std::string place(int line) const { return fmt::format("{}:{}", source_, line); }

  void take(const Assignment& assignment, bool has_groups) {
    // Even another program's key must not swallow one of landio's that lacks its '='.
    for (const NamelistValue& value : assignment.values) {
      if (!value.quoted && value.line > assignment.line &&
          find_key(value.text.substr(0, value.text.find_first_of(":("))).key != nullptr) {
        fail(ErrorKind::config, "'{}' on line {} reads as a value; put '=' after it",
             printable(value.text), value.line);
      }
    }
    const std::string name = assignment.name == "compname" ? "component" : assignment.name;
    const Key* key = find_key(name).key;
    if (key == nullptr) {
      leave_out(assignment);
      return;
    }
    const bool is_scalar = key->scope == Key::Scope::run;
    const auto [found, is_new] =
        variables_.try_emplace(name, Variable{key, NamelistArray(is_scalar)});
    if (is_new) order_.push_back(name);
    if (has_groups && !is_new && !is_scalar && !assignment.appends && assignment.brackets.empty()) {
      findings_.warn(
          place(assignment.line),
          assignment.name +
              " is set again: as in the case tools, this replaces an earlier list but no "
              "single element; Fortran itself would overwrite element by element");
    }
    found->second.array.assign(assignment, budget_);
  }

  void leave_out(const Assignment& assignment) {
    const std::string& name = assignment.name;
    if (!left_out_.insert(name).second) return;
    const std::string nearest = left_out_.size() < 10 * max_suggestions ? nearest_key(name) : "";
    // Of all the keys of ELM and CTSM, only this one looks like a slip for one of landio's.
    if (nearest.empty() || name == "nlevsno") return foreign_.push_back(name);
    findings_.error(place(assignment.line),
                    fmt::format("{} is not one of landio's keys; did you mean {}? Correct it, or "
                                "remove the line",
                                name, nearest));
  }

  // The land's namelist has no start type, which the driver sets.
  void add_implied_start_type() {
    const auto& keys = mapping_.keys;
    const auto nrevsn = std::ranges::find(keys, "nrevsn", &Yaml::text);
    if (nrevsn == keys.end() || mapping_.items[nrevsn - keys.begin()].text.empty() ||
        std::ranges::count(keys, "start_type", &Yaml::text) > 0) {
      return;
    }
    add("start_type", nrevsn->line,
        {.kind = Yaml::Kind::scalar, .line = nrevsn->line, .text = "branch"});
  }

  void add(const std::string& name, int line, Yaml value) {
    mapping_.keys.push_back({.kind = Yaml::Kind::scalar, .line = line, .text = name});
    mapping_.items.push_back(std::move(value));
  }

  void emit(const std::string& name, const Variable& variable) {
    const auto elements = variable.array.elements();
    if (elements.empty()) return;
    if (variable.key->scope == Key::Scope::run) {
      emit_scalar(*variable.key, scalar_of(elements.at(1), variable.key->type));
    } else {
      emit_list(name, *variable.key, elements);
    }
  }

  void emit_scalar(const Key& key, const Yaml& value) {
    const std::string name(key.name);
    const bool has_no_fixed_default =
        key.default_value == "automatic" || key.default_value == "none";
    if (has_no_fixed_default && key.type == "integer" &&
        whole_number_in(value.text).value_or(0) < 0) {
      findings_.warn(place(value.line), name + " is left out: a negative value means unset");
      return;
    }
    if (value.text.find('$') != std::string::npos) {
      findings_.warn(place(value.line),
                     name + " holds a '$' variable, which landio does not expand; write it out");
    }
    add(name, value.line, value);
  }

  void emit_list(const std::string& name, const Key& key,
                 const std::map<std::int64_t, NamelistValue>& elements) {
    const bool names_fields = key.scope == Key::Scope::field_list;
    Yaml list{.kind = Yaml::Kind::list};
    auto next = elements.begin();
    for (; next != elements.end() && next->first == std::ssize(list.items) + 1; ++next) {
      if (names_fields && trimmed(next->second.text).empty()) break;
      list.items.push_back(scalar_of(next->second, key.type));
    }
    if (!list.items.empty()) add(name, elements.begin()->second.line, list);
    for (; next != elements.end(); ++next) {
      const Yaml value = scalar_of(next->second, key.type);
      if (!names_fields) {
        add(fmt::format("{}({})", name, next->first), value.line, value);
      } else if (!value.text.empty()) {
        findings_.warn(place(value.line),
                       fmt::format("{}: '{}' is left out: as in ELM, a blank entry before it ends "
                                   "the list",
                                   name, printable(value.text)));
      }
    }
  }

  std::string source_;
  Findings& findings_;
  std::map<std::string, Variable> variables_;
  std::vector<std::string> order_;
  std::set<std::string> left_out_;
  std::vector<std::string> foreign_;  // Those of them that are no slip for one of landio's keys.
  std::int64_t budget_ = max_namelist_values;
  Yaml mapping_{.kind = Yaml::Kind::map};
};

}  // namespace

std::string convert_namelist(std::string_view text, const std::string& source, Findings& findings) {
  const Yaml mapping = Converter(source, findings).convert(parse_namelist(text, source, findings));
  read_settings(mapping, source, findings);
  std::string yaml;
  for (std::size_t i = 0; i < mapping.keys.size(); ++i) {
    yaml += yaml_line(mapping.keys[i], mapping.items[i]);
  }
  return yaml.empty() ? "# The namelist sets none of landio's keys.\n" : yaml;
}

}  // namespace landio
