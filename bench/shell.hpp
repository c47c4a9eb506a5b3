#pragma once

#include <string>

#include "bench/bench.hpp"

namespace landio::bench {

/// Collective. Rank 0 runs the command in `folder`. The others sleep, and leave it their cores.
void run_in_shell(const Bench& bench, const Folder& folder, const std::string& command);

}  // namespace landio::bench
