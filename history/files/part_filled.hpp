#pragma once

#include "history/files/tape_layout.hpp"
#include "model/tape_files.hpp"

namespace landio {

/// Throws unless the part-filled file is there and can take this tape's records. Serial.
void check_resumable(const TapeLayout& layout, const TapeSums& sums, const OpenHistory& open);

/// Cuts a part-filled file back to the restart's records, in a classic format. Serial.
void cut_back(const OpenHistory& open, FileFormat format);

}  // namespace landio
