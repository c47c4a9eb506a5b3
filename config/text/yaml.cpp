#include "config/text/yaml.hpp"

#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <charconv>
#include <map>
#include <optional>
#include <sstream>

#include "config/text/characters.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// Works from the parser's events, because YAML::Node allows cycles and unbounded expansion.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string source) : source_(std::move(source)) {}

  [[nodiscard]] int last_line() const { return line_; }
  Yaml take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ == 1) add(begun(Yaml::Kind::null, mark, ""), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    line_ = mark.line + 1;
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) refuse("an alias is inside its own anchor; write the value out");
    charge(found->second, open_.size());
    Yaml copy = found->second;
    copy.line = line_;
    add(std::move(copy), YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Yaml value = begun(Yaml::Kind::scalar, mark, tag);
    value.text = text;
    value.quoted = tag == "!";
    add(std::move(value), anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(begun(Yaml::Kind::list, mark, tag), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(begun(Yaml::Kind::map, mark, tag), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    fail(ErrorKind::config, "{}:{}: {}", source_, line_, why);
  }

  Yaml begun(Yaml::Kind kind, const YAML::Mark& mark, const std::string& tag) {
    line_ = mark.line + 1;
    if (documents_ > 1) {
      refuse(
          "a second YAML document starts here; remove any '---' or stray bracket above, and start "
          "all keys in the same column");
    }
    return {.kind = kind, .line = line_, .tag = tag == "?" || tag == "!" ? "" : tag};
  }

  void check_depth(std::size_t depth) const {
    if (depth > max_yaml_depth) {
      refuse(fmt::format("values are nested deeper than the limit of {}", max_yaml_depth));
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is checked.
  void charge(const Yaml& value, std::size_t depth) {
    check_depth(depth);
    repeated_ += 1 + (std::ssize(value.text) + std::ssize(value.tag)) / 64;
    if (repeated_ > max_repeated_values) {
      refuse(fmt::format("anchors and aliases repeat more than the limit of {} values",
                         max_repeated_values));
    }
    for (const Yaml& key : value.keys) charge(key, depth + 1);
    for (const Yaml& item : value.items) charge(item, depth + 1);
  }

  void open(Yaml value, YAML::anchor_t anchor) {
    open_.emplace_back(std::move(value), anchor);
    check_depth(open_.size());
  }

  void close() {
    auto [value, anchor] = std::move(open_.back());
    open_.pop_back();
    add(std::move(value), anchor);
  }

  void add(Yaml value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      charge(value, open_.size());
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      root_ = std::move(value);
      return;
    }
    Yaml& parent = open_.back().first;
    const bool is_key = parent.kind == Yaml::Kind::map && parent.keys.size() == parent.items.size();
    (is_key ? parent.keys : parent.items).push_back(std::move(value));
  }

  std::string source_;
  Yaml root_;
  std::vector<std::pair<Yaml, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, Yaml> anchors_;
  std::int64_t repeated_ = 0;
  int documents_ = 0;
  int line_ = 1;
};

// yaml-cpp's own messages seldom name what a person has to change.
std::string syntax_advice(const std::string& text, int line_index) {
  std::istringstream lines(text);
  std::string line;
  std::string above;
  for (int index = 0; index <= line_index && !lines.eof(); ++index) {
    above = line;
    std::getline(lines, line);
  }
  const auto holds = [&](std::string_view part) { return line.find(part) != std::string::npos; };
  if (line.find('\t') < line.find_first_not_of(" \t")) return "indent with spaces, not tabs";
  if ((above + line).find(no_break_space) != std::string::npos) {
    return "replace the no-break space here or above with an ordinary one";
  }
  if (holds("```")) return "remove the Markdown code fence";
  if (holds(" = ")) return "write 'key: value', or turn a namelist into YAML with 'landio convert'";
  if (trimmed(line).starts_with('!')) return "comments start with '#', not '!'";
  if (holds("*") || holds("?")) return "put patterns in quotes, as in \"*T\"";
  return "check the indentation, quotes and brackets here and on the line above; a list is "
         "written [a, b]";
}

// Where JSON is not YAML: it may be indented with tabs, and escapes a letter beyond U+FFFF in
// halves.
std::string json_as_yaml(std::string_view json) {
  const auto half_at = [&](std::size_t at, unsigned lowest) -> std::optional<unsigned> {
    unsigned code = 0;
    if (at + 6 > json.size() || json.substr(at, 2) != "\\u") return std::nullopt;
    std::from_chars(&json[at + 2], json.data() + at + 6, code, 16);
    return code - lowest < 0x400 ? std::optional(code - lowest) : std::nullopt;
  };
  std::string yaml;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const auto high = half_at(at, 0xD800);
    if (const auto low = half_at(at + 6, 0xDC00); high && low) {
      yaml += fmt::format("\\U{:08X}", 0x10000 + (*high << 10) + *low);
      at += 11;
    } else if (json.substr(at, 2) == "\\\\") {
      yaml += json.substr(at++, 2);
    } else {
      yaml += json[at] == '\t' ? ' ' : json[at];
    }
  }
  return yaml;
}

}  // namespace

Yaml parse_yaml(std::string_view text, const std::string& source) {
  std::string prepared(text);
  // yaml-cpp decodes UTF-16 itself, which changing single bytes would damage.
  if (text.find('\0') == std::string_view::npos) {
    prepared = plain_text(text, source);
    if (trimmed(prepared).starts_with('{')) prepared = json_as_yaml(prepared);
    // It notices an unclosed quote only if no line end follows it.
    prepared.erase(prepared.find_last_not_of(" \t\n") + 1);
  }
  TreeBuilder builder(source);
  try {
    std::istringstream stream(prepared);
    YAML::Parser parser(stream);
    // A closing '---' makes an empty document. After a stray comma they never end.
    for (int documents = 1; parser.HandleNextDocument(builder); ++documents) {
      if (documents > 3) throw YAML::ParserException({}, "stray comma or '---'");
    }
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
      fail(ErrorKind::config, "{}:{}: a quote on or after this line is never closed; close it",
           source, builder.last_line());
    }
    const int line = error.mark.pos == 0 ? builder.last_line() : error.mark.line + 1;
    fail(ErrorKind::config, "{}:{}: not valid YAML ({}); {}", source, line, printable(error.msg),
         syntax_advice(prepared, line - 1));
  }
  return builder.take_root();
}

std::string yaml_quoted(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

}  // namespace landio
