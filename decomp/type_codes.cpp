#include "decomp/type_codes.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "core/views.hpp"

namespace landio {

// Each round finds, for every slot, the lowest code that falls into it and is still unknown. So no
// message grows with the job, and codes that are not far apart take one round, and one to end.
std::map<std::int32_t, std::string> gather_types(const Communicator& comm, const LevelMap& level,
                                                 const std::map<std::int32_t, std::string>& names) {
  constexpr std::uint32_t slots = 1021;
  constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
  const auto own =
      level.changing_type ? to_vector<std::int32_t>(*level.changing_type) : *level.type;
  std::set<std::int32_t> unknown(own.begin(), own.end());
  std::map<std::int32_t, std::string> types;
  if (level.changing_type) types = names;
  for (bool found = true; found && std::ssize(types) <= max_type_codes;) {
    std::vector<std::int64_t> lowest(slots, none);
    for (const std::int32_t code : unknown) {
      std::int64_t& slot = lowest[static_cast<std::uint32_t>(code) % slots];
      slot = std::min<std::int64_t>(slot, code);
    }
    comm.minimum(lowest);
    std::erase(lowest, none);
    for (const std::int64_t wide : lowest) {
      const auto code = static_cast<std::int32_t>(wide);
      types[code] = names.contains(code) ? names.at(code) : "";
      unknown.erase(code);
    }
    found = !lowest.empty();
  }
  if (std::ssize(types) > max_type_codes) types.clear();
  return types;
}

}  // namespace landio
