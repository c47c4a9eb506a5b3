#pragma once

#include <optional>
#include <string>
#include <vector>

#include "decomp/hierarchy.hpp"

namespace landio {

/// Collective. Gives a structured grid its `rows` and `columns`, which then replace its mesh.
void find_bands(const Communicator& comm, GridMap& grid);

/// Why these longitudes are no grid's, if two of them are one meridian.
std::optional<std::string> fault_of_longitudes(const std::vector<double>& lon);

}  // namespace landio
