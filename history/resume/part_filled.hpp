#pragma once

#include "history/plan/tape_plan.hpp"
#include "model/tape_files.hpp"

namespace landio {

/// Throws unless the part-filled file is there and can take this tape's records. Serial.
void check_resumable(const TapePlan& plan, const OpenHistory& open);

/// Cuts a part-filled file back to the restart's records, in a classic format. Serial.
void cut_back(const OpenHistory& open, FileFormat format);

}  // namespace landio
