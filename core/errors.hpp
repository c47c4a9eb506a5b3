#pragma once

#include <fmt/core.h>

#include <utility>

#include "landio/error.hpp"

namespace landio {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> text, Args&&... args) {
  throw Error(kind, fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace landio
