#include "tests/support/expect_error.hpp"

namespace landio::test {

std::optional<Error> error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

testing::AssertionResult mentions(const std::string& text, const Words& words) {
  for (const auto& word : words) {
    if (text.find(word) == std::string::npos) {
      return testing::AssertionFailure() << "'" << word << "' is not in: " << text;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult is_error(const std::optional<Error>& error, ErrorKind kind,
                                  const Words& words) {
  if (!error) return testing::AssertionFailure() << "there was no error";
  if (error->kind() != kind) {
    return testing::AssertionFailure() << "kind " << static_cast<int>(error->kind()) << ", not "
                                       << static_cast<int>(kind) << ": " << error->what();
  }
  return mentions(error->what(), words);
}

}  // namespace landio::test
