#pragma once

#include <cstdint>

#include "core/value_type.hpp"

namespace landio {

/// The sum, modulo 2^64, of a hash of each value and its position in the variable, where the
/// first value has position `first`. Parts may be added in any order, and any change to a single
/// value changes the sum. Restart files store it, so it may never change.
std::uint64_t checksum_of(const void* values, ValueType type, std::int64_t first,
                          std::int64_t count);

/// How many of the values are NaN or infinite.
std::uint64_t count_not_finite(const void* values, ValueType type, std::int64_t count);

}  // namespace landio
