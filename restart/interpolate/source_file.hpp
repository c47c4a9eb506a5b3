#pragma once

#include <optional>
#include <string>
#include <vector>

#include "restart/read/restart_input.hpp"

// What an interpolation must know of its source before it can read state. All of it is collective.
namespace landio {

/// Deals a dimension out in equal blocks.
DistributionPtr equal_blocks(const Communicator& comm, std::int64_t size);

/// The numbers of a variable that has only this dimension, at `where`. Nothing if the file has no
/// such variable.
std::optional<std::vector<double>> read_numbers(RestartInput& input, const std::string& name,
                                                const std::string& dimension,
                                                const DistributionPtr& where);

/// By the counts of a ragged set in the file: where the items of each of the rising `points` begin,
/// and last the number of all items.
std::vector<std::int64_t> read_item_starts(const Communicator& comm, RestartInput& input,
                                           const Variable& counts, const Distribution& points);

}  // namespace landio
