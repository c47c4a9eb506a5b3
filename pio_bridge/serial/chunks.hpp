#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "pio_bridge/schema/schema.hpp"

namespace landio {

/// The shape of a variable's NetCDF-4 chunks: one map or vector, split if it is very large, and
/// joined with those of further levels and records if it is small.
/// Each chunk is a contiguous range of the flattened variable.
std::vector<std::int64_t> chunk_shape(const Schema& schema, const Variable& variable);

/// Walks all values of a file in ranges made of whole chunks, so that none is deflated twice.
class ChunkWalk {
 public:
  struct Range {
    const Variable* variable = nullptr;
    std::int64_t first = 0;
    std::int64_t count = 0;

    [[nodiscard]] std::int64_t bytes() const { return count * size_of(variable->type); }
  };

  /// `schema` is borrowed.
  explicit ChunkWalk(const Schema& schema) : schema_(&schema) {}

  /// At least one chunk, and about `bytes` but never more than a few MiB. Nothing at the end.
  std::optional<Range> next(std::int64_t bytes);

 private:
  const Schema* schema_;
  std::size_t variable_ = 0;
  std::int64_t first_ = 0;
};

}  // namespace landio
