#pragma once

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <utility>

#include "landio/error.hpp"

namespace landio {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> text, Args&&... args) {
  throw Error(kind, fmt::format(text, std::forward<Args>(args)...));
}

inline constexpr const char* out_of_memory =
    "out of memory; use more ranks, or fewer fields or tapes";

/// Runs `action` and returns what it threw, as an Error. But std::bad_alloc passes, since it says
/// nothing about the action, and may have left other ranks waiting.
std::optional<Error> attempt(const std::function<void()>& action);
/// Returns a lack of memory too. For an action that does not communicate.
std::optional<Error> attempt_alone(const std::function<void()>& action);

}  // namespace landio
