#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace landio {

/// A box of a variable, as NetCDF's start and count.
struct Slab {
  std::vector<std::int64_t> start;
  std::vector<std::int64_t> count;
  std::int64_t values = 1;
};

/// The boxes, in file order, that hold values [first, first + count) of a flattened variable.
/// The first dimension's length is not used, so the range may lie in a record not yet written.
std::vector<Slab> slabs_of(std::span<const std::int64_t> shape, std::int64_t first,
                           std::int64_t count);

}  // namespace landio
