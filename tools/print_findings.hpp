#pragma once

#include <fmt/format.h>

#include <cstdio>

#include "core/findings.hpp"

namespace landio {

/// Prints to standard error, and returns the exit status.
inline int print_findings(const Findings& findings) {
  for (const auto& line : findings.warnings()) fmt::print(stderr, "warning: {}\n", line);
  for (const auto& line : findings.errors()) fmt::print(stderr, "error: {}\n", line);
  return findings.errors().empty() ? 0 : 1;
}

}  // namespace landio
