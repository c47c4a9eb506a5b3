#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace landio::model_setup {

struct Token {
  /// A word in lower case, `::`, `=>` or one character. A whole string is one `'`.
  std::string text;
  std::size_t begin = 0;  ///< Offsets in the source.
  std::size_t end = 0;
  int line = 0;
};

using Statement = std::vector<Token>;

/// Splits free-form Fortran, or a genf90 template of it. Comments and preprocessor lines are
/// dropped, so both branches of an `#if` are seen. No text is an error.
void for_each_statement(std::string_view source, const std::function<void(const Statement&)>& take);

}  // namespace landio::model_setup
