#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace landio {

/// Where one of ELM's tapes stood when ELM wrote a restart.
struct ElmTape {
  std::string file;          ///< The name of its latest history file.
  std::int64_t records = 0;  ///< In that file, or 0 if it is full.
};

/// Reads the `.rhN.` files that ELM's restart file names. Throws a config error if an interval is
/// unfinished, since landio does not read ELM's sums. Serial.
std::vector<ElmTape> read_elm_tapes(const std::string& restart);

}  // namespace landio
