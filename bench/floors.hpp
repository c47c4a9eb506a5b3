#pragma once

#include <cstdint>
#include <string>

#include "bench/contest.hpp"
#include "bench/model.hpp"

// What the machine does with the same bytes when nothing has to be arranged.
namespace landio::bench {

enum class Sync { no, yes };

/// The ranks `pwrite` equal shares of one file from a reused buffer, open to close.
Entry write_floor(const Bench& bench, std::int64_t bytes, std::int64_t trial_bytes, Sync sync);

/// One vectorised read of all of the model's arrays.
Entry read_floor(const Bench& bench, const Model& model);

/// Leaves enough recently used pages free for a file of that many bytes.
void warm_free_pages(const Bench& bench, std::int64_t bytes);

}  // namespace landio::bench
