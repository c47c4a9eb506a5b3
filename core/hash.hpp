#pragma once

#include <cstdint>
#include <string_view>

namespace landio {

/// XXH3, 64 bits, seed 0. Restart files store it, so it may never change.
std::uint64_t hash_of(std::string_view bytes);

}  // namespace landio
