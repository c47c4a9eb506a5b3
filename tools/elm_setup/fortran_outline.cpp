#include "tools/elm_setup/fortran_outline.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace landio::elm_setup {
namespace {

using Tokens = std::span<const Token>;

std::string_view word_at(Tokens tokens, std::size_t index) {
  return index < tokens.size() ? std::string_view(tokens[index].text) : "";
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_name(std::string_view word) {
  return !word.empty() && word[0] >= 'a' && word[0] <= 'z';
}

int nesting_change(const Token& token) {
  const char c = token.text[0];
  return static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
}

// The first `word` outside parentheses, or the end.
std::size_t find_outside(Tokens tokens, std::string_view word) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0 && tokens[i].text == word) return i;
    depth += nesting_change(tokens[i]);
  }
  return tokens.size();
}

Tokens from(Tokens tokens, std::size_t index) {
  return tokens.subspan(std::min(index, tokens.size()));
}

Tokens in_parentheses(Tokens tokens, std::size_t opening) {
  if (word_at(tokens, opening) != "(") return {};
  const Tokens rest = from(tokens, opening + 1);
  return rest.first(find_outside(rest, ")"));
}

// The items of a list with commas. None is empty.
std::vector<Tokens> items_of(Tokens list) {
  std::vector<Tokens> items;
  while (!list.empty()) {
    const std::size_t comma = find_outside(list, ",");
    if (comma > 0) items.push_back(list.first(comma));
    list = from(list, comma + 1);
  }
  return items;
}

// The length of a leading `real(r8)`, `character*8` or the like; 0 if there is none.
std::size_t type_length(Tokens tokens) {
  const std::string_view first = word_at(tokens, 0);
  if (first == "double" && word_at(tokens, 1) == "precision") return 2;
  if (!is_one_of(first, {"integer", "real", "logical", "character", "complex", "type", "class",
                         "procedure", "enumerator", "{vtype}"})) {
    return 0;
  }
  const std::size_t kind = word_at(tokens, 1) == "*" ? 2 : 1;
  if (word_at(tokens, kind) == "(") return kind + in_parentheses(tokens, kind).size() + 2;
  return kind == 2 ? 3 : 1;
}

// What follows the word `subroutine` or `function`, if this statement begins one.
Tokens procedure_heading(Tokens tokens) {
  while (!tokens.empty()) {
    if (is_one_of(tokens[0].text, {"subroutine", "function"})) {
      return is_name(word_at(tokens, 1)) ? from(tokens, 1) : Tokens();
    }
    const bool is_prefix =
        is_one_of(tokens[0].text, {"pure", "impure", "elemental", "recursive", "module"});
    const std::size_t length = is_prefix ? 1 : type_length(tokens);
    if (length == 0) break;
    tokens = from(tokens, length);
  }
  return {};
}

// "type" for `end type` or `endtype`, and "" for a bare `end`.
std::optional<std::string_view> ended_construct(Tokens tokens) {
  const std::string_view first = tokens[0].text;
  if (!first.starts_with("end")) return std::nullopt;
  return first == "end" ? word_at(tokens, 1) : first.substr(3);
}

Use use_in(Tokens tokens) {
  const std::size_t colons = find_outside(tokens, "::");
  tokens = from(tokens, colons < tokens.size() ? colons + 1 : 1);
  Use use;
  if (tokens.empty()) return use;
  use.module = tokens[0];
  use.has_only = word_at(tokens, 2) == "only" && word_at(tokens, 3) == ":";
  for (const Tokens item : items_of(from(tokens, use.has_only ? 4 : 2))) {
    // Leaves out operators and assignment.
    if (word_at(item, 1) != "(") use.names[item.front().text] = item.back().text;
  }
  return use;
}

class Outliner {
 public:
  void take(Tokens tokens) {
    if (tokens[0].text[0] >= '0' && tokens[0].text[0] <= '9') tokens = from(tokens, 1);  // A label.
    if (tokens.empty()) return;
    // Fortran reserves no words, so `use = 1` is no use statement.
    const bool assigns = is_one_of(word_at(tokens, 1), {"=", "%", "=>"});
    if (assigns || !take_structure(tokens)) take_calls(tokens);
  }

  std::vector<Scope> finish() { return std::move(scopes_); }

 private:
  // What is open in a scope while it is being read.
  struct Progress {
    bool after_contains = false;
    std::optional<std::string> interface;  // The generic's name, or "".
  };

  Scope& scope() { return scopes_[current_]; }

  void open(const std::string& name, int host) {
    scopes_.emplace_back();
    progress_.emplace_back();
    current_ = static_cast<int>(scopes_.size()) - 1;
    scope().name = name;
    scope().host = host;
  }

  // False for an executable statement.
  bool take_structure(Tokens tokens) {
    if (const auto ended = ended_construct(tokens)) {
      take_end(*ended);
      return true;
    }
    return in_type_ || take_heading(tokens) || current_ < 0 || take_specification(tokens);
  }

  void take_end(std::string_view construct) {
    if (current_ < 0) return;
    if (construct == "type") in_type_ = false;
    if (construct == "interface") progress_[current_].interface.reset();
    if (is_one_of(construct, {"", "subroutine", "function", "module", "program"})) {
      current_ = scope().host;
    }
  }

  bool take_heading(Tokens tokens) {
    if (tokens.size() == 2 && is_one_of(tokens[0].text, {"module", "program"})) {
      open(tokens[1].text, -1);
      scope().is_module = tokens[0].text == "module";
      return true;
    }
    const Tokens heading = procedure_heading(tokens);
    if (heading.empty()) return false;
    if (current_ >= 0 && !progress_[current_].after_contains && !progress_[current_].interface) {
      current_ = scope().host;  // The same procedure again, in another branch of an #if.
    }
    if (current_ >= 0) {
      scope().declared.insert(heading[0].text);
      add_specifics(heading.first(1));
    }
    open(heading[0].text, current_);
    for (const Tokens item : items_of(in_parentheses(heading, 1))) {
      scope().arguments.push_back(item[0].text);
    }
    return true;
  }

  void add_specifics(Tokens names) {
    const std::string generic = progress_[current_].interface.value_or("");
    if (generic.empty()) return;
    for (const Tokens item : items_of(names)) scope().generics[generic].push_back(item.back().text);
  }

  bool take_specification(Tokens tokens) {
    const std::string_view first = tokens[0].text;
    if (first == "use") {
      scope().uses.push_back(use_in(tokens));
    } else if (first == "contains") {
      progress_[current_].after_contains = true;
    } else if (first == "interface" || (first == "abstract" && tokens.size() == 2)) {
      const bool is_generic = first == "interface" && tokens.size() == 2;
      progress_[current_].interface = is_generic ? tokens[1].text : "";
      if (is_generic) scope().declared.insert(tokens[1].text);
    } else if (progress_[current_].interface) {
      add_specifics(from(tokens, first == "module" ? 2 : 1));
    } else if (first == "private" && tokens.size() == 1) {
      scope().private_by_default = true;
    } else if (is_one_of(first, {"public", "private", "optional"})) {
      for (const Tokens item : items_of(from(tokens, word_at(tokens, 1) == "::" ? 2 : 1))) {
        apply_attribute(first, item[0].text);
      }
    } else if (const std::size_t length = type_length(tokens); length > 0) {
      take_declaration(tokens, length);
    } else {
      return false;
    }
    return true;
  }

  void take_declaration(Tokens tokens, std::size_t type_end) {
    if (word_at(tokens, 1) == "is" || word_at(tokens, 1) == "default") return;  // In a select type.
    in_type_ = tokens[0].text == "type" && type_end == 1;
    const Tokens rest = from(tokens, type_end);
    const std::size_t colons = find_outside(rest, "::");
    const bool has_colons = colons < rest.size();
    const auto attributes = items_of(rest.first(has_colons ? colons : 0));
    for (const Tokens entity : items_of(from(rest, has_colons ? colons + 1 : 0))) {
      const std::string& name = entity[0].text;
      if (scope().is_module) scope().declared.insert(name);
      if (type_end == 4 && word_at(tokens, 2) == "file_desc_t") scope().handles.insert(name);
      for (const Tokens attribute : attributes) apply_attribute(attribute[0].text, name);
    }
  }

  void apply_attribute(std::string_view attribute, const std::string& name) {
    if (attribute == "optional") scope().optional_arguments.insert(name);
    if (is_one_of(attribute, {"public", "private"}))
      scope().is_public[name] = attribute == "public";
  }

  [[nodiscard]] bool is_handle(const std::string& name) const {
    for (int index = current_; index >= 0; index = scopes_[index].host) {
      if (scopes_[index].handles.contains(name)) return true;
    }
    return false;
  }

  void take_calls(Tokens tokens) {
    if (std::ranges::none_of(tokens, [&](const Token& token) { return is_handle(token.text); })) {
      return;
    }
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (!is_name(tokens[i].text)) continue;
      const bool is_bound = i > 0 && tokens[i - 1].text == "%";
      HandleCall call{(is_bound ? "%" : "") + tokens[i].text, "", {}, tokens[i].line};
      for (Tokens argument : items_of(in_parentheses(tokens, i + 1))) {
        if (word_at(argument, 1) == "=" && argument.size() > 2 && argument[2].text != "=") {
          call.keywords.push_back(argument[0].text);
          argument = from(argument, 2);
        }
        if (is_handle(argument[0].text)) call.handle = argument[0].text;
      }
      if (!call.handle.empty()) scope().calls.push_back(std::move(call));
    }
  }

  std::vector<Scope> scopes_;
  std::vector<Progress> progress_;
  int current_ = -1;
  bool in_type_ = false;  // A derived type's components and bindings are not the module's names.
};

}  // namespace

std::vector<Scope> outline_of(std::string_view source) {
  Outliner outliner;
  for_each_statement(source, [&](const Statement& statement) { outliner.take(statement); });
  return outliner.finish();
}

}  // namespace landio::elm_setup
