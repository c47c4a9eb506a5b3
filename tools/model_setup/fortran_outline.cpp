#include "tools/model_setup/fortran_outline.hpp"

#include <algorithm>

namespace landio::model_setup {
namespace {

bool is_procedure_word(const Token& token) {
  return token.text == "subroutine" || token.text == "function";
}

class Outliner {
 public:
  void read(const Statement& statement) {
    const std::string& first = statement[0].text;
    const auto keyword = std::ranges::find_if(statement, is_procedure_word);
    if (first == "end" || first == "endsubroutine" || first == "endfunction") {
      if (depth_ > 0 && (keyword != statement.end() || statement.size() == 1 || first != "end"))
        --depth_;
    } else if (first == "module" && statement.size() == 2) {
      outline.modules.push_back(statement[1].text);
      depth_ = 0;
    } else if (first == "use") {
      read_use(statement);
    } else if (statement.end() - keyword > 1) {
      if (depth_++ == 0) read_header({keyword + 1, statement.end()});
    } else if (depth_ > 0 && (first == "type" || first == "class")) {
      if (statement.size() < 4 || statement[2].text != "file_desc_t") return;
      for (const Token& token : statement) {
        if (&token > &statement[3] && is_name(token)) handles_.insert(token.text);
      }
    } else if (depth_ > 0) {
      read_calls(statement);
    }
  }

  Outline outline;

 private:
  static bool is_name(const Token& token) { return token.text[0] >= 'a' && token.text[0] <= 'z'; }

  void read_use(const Statement& statement) {
    auto module = std::ranges::find(statement, "::", &Token::text);
    module = (module == statement.end() ? statement.begin() : module) + 1;
    if (module == statement.end()) return;
    Use& use =
        outline.uses.emplace_back(Use{*module, depth_ > 0 ? outline.routines.back().name : "", {}});
    std::for_each(module + 1, statement.end(),
                  [&](const Token& token) { use.words.insert(token.text); });
  }

  void read_header(const Statement& from_name) {
    Routine& routine = outline.routines.emplace_back(Routine{from_name[0].text});
    handles_.clear();
    for (std::size_t i = 1; i < from_name.size() && from_name[i].text != ")"; ++i) {
      if (is_name(from_name[i])) routine.arguments.push_back(from_name[i].text);
    }
  }

  // A procedure that is bound to a type keeps its `%`, and so matches no name.
  void read_calls(const Statement& statement) {
    std::vector<std::string> callees;
    for (std::size_t i = 1; i < statement.size(); ++i) {
      const std::string& word = statement[i].text;
      const bool is_keyword = i + 1 < statement.size() && statement[i + 1].text == "=";
      if (word == "(") {
        callees.push_back((i > 1 && statement[i - 2].text == "%" ? "%" : "") +
                          statement[i - 1].text);
      } else if (word == ")" && !callees.empty()) {
        callees.pop_back();
      } else if (!callees.empty() && !is_keyword && handles_.contains(word)) {
        outline.routines.back().calls.push_back({callees.back(), word, statement[0].line});
      }
    }
  }

  int depth_ = 0;
  std::set<std::string> handles_;
};

}  // namespace

Outline outline_of(std::string_view source) {
  Outliner outliner;
  for_each_statement(source, [&](const Statement& statement) { outliner.read(statement); });
  return std::move(outliner.outline);
}

}  // namespace landio::model_setup
