#pragma once

#include <fmt/core.h>

#include <functional>
#include <optional>
#include <utility>

#include "landio/error.hpp"

namespace landio {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> text, Args&&... args) {
  throw Error(kind, fmt::format(text, std::forward<Args>(args)...));
}

/// Runs `action` and returns what it threw, as an Error.
std::optional<Error> attempt(const std::function<void()>& action);

}  // namespace landio
