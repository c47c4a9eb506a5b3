#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "decomp/communicator.hpp"
#include "landio/domain.hpp"

namespace landio {

/// This rank's land cells in the layout that the settings ask for.
std::vector<std::int64_t> deal_cells(const Settings& settings, const Communicator& comm,
                                     std::int64_t land_cells);

/// Collective. Rank 0 reads the domain file, and each rank keeps the land cells that `deal` names:
/// their numbers from 0, in memory order. `deal` must not communicate.
Domain read_domain(const Communicator& comm, const std::string& path,
                   const std::function<std::vector<std::int64_t>(std::int64_t land_cells)>& deal);

}  // namespace landio
