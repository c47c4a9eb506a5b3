#include "config/define/expression.hpp"

#include <algorithm>
#include <array>

#include "config/text/characters.hpp"
#include "config/text/nearest_name.hpp"
#include "config/values.hpp"
#include "core/errors.hpp"

namespace landio {
namespace {

// In the order of Op.
constexpr auto op_table = std::to_array<OpInfo>(
    {{"number", 0},    {"name", 0},      {"dt", 0},       {"negate", 1},   {"+", 2},
     {"-", 2},         {"*", 2},         {"/", 2},        {"^", 2},        {"<=", 2},
     {"<", 2},         {">=", 2},        {">", 2},        {"==", 2},       {"!=", 2},
     {"layer", 1},     {"layers", 1},    {"abs", 1},      {"sqrt", 1},     {"exp", 1},
     {"log", 1},       {"min", 2},       {"max", 2},      {"where", 3},    {"if_missing", 2},
     {"share", 1},     {"only", 2},      {"sum", 1},      {"integral", 3}, {"daily_mean", 1},
     {"daily_min", 1}, {"daily_max", 1}, {"daily_sum", 1}});
static_assert(op_table.size() == static_cast<std::size_t>(Op::daily_sum) + 1);

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_in_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
}

// Recursive descent, with Fortran's precedence.
class Parser {
 public:
  explicit Parser(Expression& result) : result_(result), text_(result.text) {}

  void parse() {
    comparison();
    if (place() < text_.size()) expected("an operator");
  }

 private:
  std::size_t place() { return at_ = std::min(text_.find_first_not_of(' ', at_), text_.size()); }

  bool take(std::string_view mark) {
    const bool found = text_.substr(place()).starts_with(mark);
    if (found) at_ += mark.size();
    return found;
  }

  std::optional<Op> take_one_of(Op first, Op last) {
    for (auto op = static_cast<int>(first); op <= static_cast<int>(last); ++op) {
      if (take(op_table.at(op).spelling)) return static_cast<Op>(op);
    }
    return std::nullopt;
  }

  [[noreturn]] void expected(std::string_view what) {
    const char found = place() < text_.size() ? text_[at_] : ' ';
    std::string advice;
    if (static_cast<unsigned char>(found) > 127) advice = "; this is no ASCII character: retype it";
    if (found == '!') advice = "; comments start with '#'";
    if (found == '=') advice = "; == compares, and the field's name goes before the colon";
    if (found == '&' || found == '|') advice = "; multiply conditions for 'and', or take their max";
    result_.fail_at(at_, fmt::format("expected {}{}", what, advice));
  }

  void require(std::string_view mark) {
    if (!take(mark)) expected(fmt::format("'{}'", mark));
  }

  void emit(Operation operation) { result_.postfix.push_back(std::move(operation)); }

  void comparison() {
    chain(Op::add, Op::subtract);
    const std::size_t at = place();
    const auto op = take_one_of(Op::less_equal, Op::not_equal);
    if (!op) return;
    chain(Op::add, Op::subtract);
    emit({*op, at});
    if (const std::size_t next = place(); take_one_of(Op::less_equal, Op::not_equal)) {
      result_.fail_at(next, "comparisons do not chain; write (a < b) * (b < c)");
    }
  }

  // Operators of one precedence, from left to right.
  void chain(Op first, Op last) {
    const auto operand = [&] { first == Op::add ? chain(Op::multiply, Op::divide) : factor(); };
    operand();
    for (std::size_t at = place(); const auto op = take_one_of(first, last); at = place()) {
      operand();
      emit({*op, at});
    }
  }

  void factor() {
    if (++depth_ > max_nesting) {
      result_.fail_at(place(),
                      fmt::format("nested deeper than the limit of {}; define a part of it "
                                  "as a field of its own",
                                  max_nesting));
    }
    const std::size_t start = place();
    if (const auto sign = take_one_of(Op::add, Op::subtract)) {
      factor();
      if (sign == Op::subtract) emit({Op::negate, start});
    } else {
      primary();
      while (take("[")) selection();
      if (const std::size_t at = place(); take("^") || take("**")) {
        factor();
        emit({Op::power, at});
      }
    }
    --depth_;
  }

  // A name may begin with a digit, so names and numbers are cut out alike.
  std::string_view word() {
    const std::size_t start = place();
    const auto is_sign_of_exponent = [&] {
      return (text_[at_] == '+' || text_[at_] == '-') && at_ > start &&
             number_in(std::string(text_.substr(start, at_ + 1 - start)) + "0");
    };
    while (at_ < text_.size() && (is_in_word(text_[at_]) || is_sign_of_exponent())) ++at_;
    return text_.substr(start, at_ - start);
  }

  void primary() {
    const std::size_t at = place();
    if (take("(")) {
      comparison();
      return require(")");
    }
    if (take("'")) {
      at_ = std::min(text_.find('\'', at_), text_.size());
      emit({Op::name, at, 0, std::string(text_.substr(at + 1, at_ - at - 1))});
      return require("'");
    }
    const std::string_view name = word();
    if (name.empty()) expected("a name, a number or '('");
    if (const auto number = number_in(name)) return emit({Op::number, at, *number});
    if (take("(")) return call(to_lower(name), at);
    if (name == "missing") return emit({Op::number, at, missing});
    emit({name == "dt" ? Op::dt : Op::name, at, 0, std::string(name)});
  }

  void call(const std::string& name, std::size_t at) {
    std::vector<std::string> functions;
    for (const OpInfo& info : std::span(op_table).subspan(static_cast<int>(Op::abs))) {
      functions.emplace_back(info.spelling);
    }
    const auto found = std::ranges::find(functions, name);
    if (found == functions.end()) {
      result_.fail_at(
          at, fmt::format("unknown function {}; {}", name,
                          suggesting("the nearest is ", nearest_name(name, functions),
                                     "layers go in brackets, as in X[1], and the functions are " +
                                         joined(functions, ", "))));
    }
    const auto op = static_cast<Op>(static_cast<int>(Op::abs) + (found - functions.begin()));
    const int wanted = info_of(op).arguments;
    int given = 0;
    do {
      if (given == wanted && (op == Op::min || op == Op::max)) {
        emit({op, at});
        --given;
      }
      comparison();
      ++given;
    } while (take(","));
    require(")");
    if (given != wanted) {
      result_.fail_at(at, fmt::format("{} takes {} argument{}, not {}", name, wanted,
                                      wanted == 1 ? "" : "s", given));
    }
    emit({op, at});
  }

  void selection() {
    const auto layer = [&] {
      const std::size_t start = place();
      const auto number = whole_number_in(word());
      if (!number) result_.fail_at(start, "expected a layer's number, as in X[3] or X[1:3]");
      return *number;
    };
    Operation selected{Op::layer, place()};
    selected.first = selected.last = layer();
    if (take(":")) {
      selected.op = Op::layers;
      selected.last = layer();
    }
    require("]");
    emit(std::move(selected));
  }

  Expression& result_;
  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

OpInfo info_of(Op op) {
  return op_table.at(static_cast<std::size_t>(op));
}

void Expression::fail_at(std::size_t place, const std::string& cause) const {
  constexpr std::size_t context = 40;
  const std::size_t from = place > context ? place - context : 0;
  const std::string before = (from > 0 ? "..." : "") + printable(text.substr(from, place - from));
  fail(ErrorKind::config, "at character {}: {}\n    {}{}\n    {:>{}}", place + 1, cause, before,
       printable(text.substr(place)), '^', before.size() + 1);
}

Expression parse_expression(std::string text) {
  if (text.size() > max_expression_bytes) {
    fail(ErrorKind::config,
         "longer than the limit of {} bytes; define a part of it as a field of its own",
         max_expression_bytes);
  }
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\t' || c == '\r'; }, ' ');
  Expression expression{std::string(trimmed(text))};
  Parser(expression).parse();
  return expression;
}

}  // namespace landio
