#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "decomp/hierarchy.hpp"

namespace landio {

/// Collective, for a level with types. The codes that its points have now on any rank, each with
/// its entry in `names` or "". If types may change, all of `names` join them. Empty if that makes
/// more than max_type_codes.
std::map<std::int32_t, std::string> gather_types(const Communicator& comm, const LevelMap& level,
                                                 const std::map<std::int32_t, std::string>& names);

}  // namespace landio
