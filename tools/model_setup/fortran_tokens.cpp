#include "tools/model_setup/fortran_tokens.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace landio::model_setup {
namespace {

// Braces belong to genf90's placeholders, as in restartvar_{DIMS}d.
bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '{' || c == '}';
}

class Splitter {
 public:
  Splitter(std::string_view source, const std::function<void(const Statement&)>& take)
      : source_(source), take_(take) {}

  void run() {
    bool in_directive = false;
    for (std::size_t begin = 0; begin < source_.size();) {
      const std::size_t end = std::min(source_.find('\n', begin), source_.size());
      const std::string_view line = trimmed(source_.substr(begin, end - begin));
      ++line_;
      if (in_directive || line.starts_with('#')) {
        in_directive = line.ends_with('\\');
      } else if (!line.empty() && !line.starts_with('!')) {
        const std::size_t first = line.data() - source_.data();
        if (!read_line(first, first + line.size())) finish_statement();
      }
      begin = end + 1;
    }
    finish_statement();
  }

 private:
  // Returns whether the statement goes on in the next line.
  bool read_line(std::size_t at, std::size_t end) {
    const char* text = source_.data();
    const bool resumes = text[at] == '&';
    if (resumes) ++at;
    bool joins_word = std::exchange(word_is_cut_, false) && resumes;
    for (; at < end; joins_word = false) {
      const std::size_t begin = at;
      const char c = text[at++];
      if (quote_ != 0) {
        if (c == quote_) quote_ = 0;
        if (c == '&' && at == end) return true;
      } else if (is_word_character(c)) {
        while (at < end && is_word_character(text[at])) ++at;
        if (!joins_word) add("", begin, at);
        statement_.back().text += to_lower(source_.substr(begin, at - begin));
        statement_.back().end = at;
        word_is_cut_ = at < end && text[at] == '&';
      } else if (c == '!' || c == '&') {
        return c == '&';
      } else if (c == ';') {
        finish_statement();
      } else if (c == '\'' || c == '"') {
        quote_ = c;
        add("'", begin, at);
      } else if (c != ' ' && c != '\t') {
        if (at < end && ((c == ':' && text[at] == ':') || (c == '=' && text[at] == '>'))) ++at;
        add(source_.substr(begin, at - begin), begin, at);
      }
    }
    return false;
  }

  void add(std::string_view text, std::size_t begin, std::size_t end) {
    statement_.push_back({std::string(text), begin, end, line_});
  }

  void finish_statement() {
    if (!statement_.empty()) take_(statement_);
    statement_.clear();
    quote_ = 0;
  }

  std::string_view source_;
  const std::function<void(const Statement&)>& take_;
  Statement statement_;
  int line_ = 0;
  char quote_ = 0;
  bool word_is_cut_ = false;
};

}  // namespace

void for_each_statement(std::string_view source,
                        const std::function<void(const Statement&)>& take) {
  Splitter(source, take).run();
}

}  // namespace landio::model_setup
