#include "config/namelist/namelist.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "config/text/characters.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr std::string_view value_ends = " \t\n,/!=&";
constexpr std::size_t longest_name = 256;  // Subscripts included.

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_name_character(char c) {
  return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '%';
}

class NamelistParser {
 public:
  NamelistParser(std::string_view text, std::string source, Findings& findings)
      : rest_(text), source_(std::move(source)), findings_(findings) {}

  Namelist parse() {
    Namelist namelist{{}, has_groups()};
    bool in_group = false;
    for (skip_blanks(); !rest_.empty(); skip_blanks()) {
      if (const std::string mark = group_mark(); !mark.empty()) {
        if (in_group && mark != "end") refuse("a group starts inside another; end that with '/'");
        in_group = mark != "end";
        take(1 + mark.size());
      } else if (namelist.has_groups && !in_group) {
        skip_outside_line();
      } else if (rest_.starts_with('/')) {
        take_slash(in_group);
        in_group = false;
      } else if (rest_.starts_with(',')) {
        take(1);
      } else {
        namelist.assignments.push_back(take_assignment());
      }
    }
    if (in_group) refuse("the last group has no closing '/'; is the file cut short?");
    return namelist;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    fail(ErrorKind::config, "{}:{}: {}", source_, line_, why);
  }

  [[nodiscard]] std::string_view rest_of_line() const { return rest_.substr(0, rest_.find('\n')); }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_blanks() {
    while (true) {
      take(rest_.find_first_not_of(" \t\n\f"));
      if (rest_.starts_with(no_break_space))
        refuse("replace the no-break space with an ordinary one");
      if (rest_.starts_with('&') && group_mark().empty()) {
        take(1);  // The case tools allow it as a continuation mark.
      } else if (rest_.starts_with('!') || rest_.starts_with('#')) {
        take(rest_.find('\n'));
      } else {
        return;
      }
    }
  }

  // The lower-case name after '&', or after '$' unless it is one of the case tools' variables.
  [[nodiscard]] std::string group_mark() const {
    if (rest_.size() < 2 || (rest_[0] != '&' && rest_[0] != '$') || !is_letter(rest_[1])) return "";
    const auto* end = std::find_if_not(rest_.begin() + 1, rest_.end(), is_name_character);
    const std::string name = to_lower({rest_.begin() + 1, end});
    return rest_[0] == '&' || name == "end" || !in_values_ ? name : "";
  }

  [[nodiscard]] bool has_groups() const {
    NamelistParser scout = *this;
    for (scout.skip_blanks(); !scout.rest_.empty(); scout.skip_blanks()) {
      const std::string mark = scout.group_mark();
      if (!mark.empty() && mark != "end") return true;
      scout.take(scout.rest_.find('\n'));
    }
    return false;
  }

  void skip_outside_line() {
    if (const auto skipped = take_target()) {
      findings_.warn(
          fmt::format("{}:{}", source_, skipped->line),
          skipped->name + " is left out, because it stands outside every '&group ... /'");
    }
    take(rest_.find('\n'));
  }

  void take_slash(bool in_group) {
    take(1);
    const bool joined_on = !rest_.empty() && (is_name_character(rest_[0]) || rest_[0] == '.');
    skip_blanks();
    if (joined_on || (!in_group && !rest_.empty())) {
      refuse("a '/' outside quotes ends the namelist before this; put paths in quotes");
    }
  }

  // Takes "name(subscripts) =", or nothing if the text does not go on like that.
  std::optional<Assignment> take_target() {
    if (rest_.empty() || !is_letter(rest_[0])) return std::nullopt;
    Assignment target{.line = line_};
    std::string_view ahead = rest_.substr(0, longest_name);
    const std::size_t window = ahead.size();
    bool in_name = true;
    while (!ahead.empty() && ahead[0] != '=') {
      std::size_t length = 1;
      if (ahead[0] == '(' && ahead.find(')') != std::string_view::npos) {
        length = ahead.find(')') + 1;
        target.brackets.emplace_back(ahead.substr(1, length - 2));
      } else if (ahead[0] == '%' || (in_name && is_name_character(ahead[0]))) {
        target.name += ahead[0];
      } else if (ahead.starts_with("+=")) {
        target.appends = true;
      } else if (!trimmed(ahead.substr(0, 1)).empty()) {
        return std::nullopt;
      }
      in_name = is_name_character(ahead[0]);
      ahead.remove_prefix(length);
    }
    if (ahead.empty()) return std::nullopt;
    take(window - ahead.size() + 1);
    target.name = to_lower(target.name);
    return target;
  }

  bool at_target() {
    const auto [rest, line] = std::pair(rest_, line_);
    const bool found = take_target().has_value();
    rest_ = rest;
    line_ = line;
    return found;
  }

  Assignment take_assignment() {
    auto assignment = take_target();
    if (!assignment) {
      if (rest_of_line().find(no_break_space) != std::string_view::npos) {
        refuse("replace the no-break space with an ordinary one");
      }
      refuse(fmt::format("expected 'name = value', not '{}'", printable(rest_of_line())));
    }
    in_values_ = true;
    bool separated = true;  // A comma after '=' or after another comma stands for a null value.
    for (skip_blanks(); !rest_.empty() && rest_[0] != '/' && group_mark().empty() && !at_target();
         skip_blanks()) {
      if (rest_[0] != ',') {
        assignment->values.push_back(take_value());
        separated = false;
        continue;
      }
      if (separated) assignment->values.push_back({.line = line_});
      separated = true;
      take(1);
    }
    in_values_ = false;
    return std::move(*assignment);
  }

  std::int64_t take_repeat_count() {
    const std::size_t digits = rest_.find_first_not_of("0123456789");
    if (digits == 0 || digits == std::string_view::npos || rest_[digits] != '*') return 1;
    int count = 0;
    std::from_chars(rest_.data(), rest_.data() + digits, count);
    if (count < 1) refuse("a repeat count is from 1 to 2147483647");
    take(digits + 1);
    return count;
  }

  NamelistValue take_value() {
    NamelistValue value{.repeat = take_repeat_count(), .line = line_};
    if (rest_.starts_with('\'') || rest_.starts_with('"')) {
      value.quoted = true;
      value.text = take_string();
    } else if (rest_.starts_with('(')) {
      if (rest_.find(')') == std::string_view::npos) refuse("a '(' is never closed; close it");
      value.text = take(rest_.find(')') + 1);
    } else {
      value.text = take(rest_.find_first_of(value_ends));
    }
    if (rest_.starts_with('=')) refuse("no valid name stands before this '='");
    if (!value.quoted && value.text.find("\xE2\x80") != std::string::npos) {
      refuse("replace the typographic quote or dash with a plain one");
    }
    if (!value.quoted && value.text.find(no_break_space) != std::string::npos) {
      refuse("replace the no-break space with an ordinary one");
    }
    return value;
  }

  // A string may go on over line ends, which are no part of it.
  std::string take_string() {
    const int first_line = line_;
    const char quote = rest_[0];
    std::string text;
    bool closed = true;
    for (bool first = true; closed && rest_.starts_with(quote); first = false) {
      take(1);
      if (!first) text += quote;
      text += take(rest_.find(quote));
      closed = !take(1).empty();
    }
    if (rest_.starts_with(no_break_space))
      refuse("replace the no-break space with an ordinary one");
    if (!closed || (!rest_.empty() && value_ends.find(rest_[0]) == std::string_view::npos)) {
      line_ = first_line;
      refuse("a quote is never closed, or no comma follows it");
    }
    return replaced(text, "\n", "");
  }

  std::string_view rest_;
  std::string source_;
  Findings& findings_;
  int line_ = 1;
  bool in_values_ = false;
};

}  // namespace

Namelist parse_namelist(std::string_view text, const std::string& source, Findings& findings) {
  const std::string plain = plain_text(text, source);
  return NamelistParser(plain, source, findings).parse();
}

}  // namespace landio
