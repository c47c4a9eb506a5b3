#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "landio/error.hpp"

namespace landio::test {

using Words = std::vector<std::string>;

/// The Error that `action` throws. Anything else that it throws fails the test.
std::optional<Error> error_of(const std::function<void()>& action);

testing::AssertionResult mentions(const std::string& text, const Words& words);

/// Whether there is an error, of this kind, whose message holds all of `words`.
testing::AssertionResult is_error(const std::optional<Error>& error, ErrorKind kind,
                                  const Words& words = {});

inline testing::AssertionResult throws(const std::function<void()>& action, ErrorKind kind,
                                       const Words& words = {}) {
  return is_error(error_of(action), kind, words);
}

}  // namespace landio::test
