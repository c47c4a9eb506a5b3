#pragma once

#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

/// Replaces a file of any format by a classic one, atomically, once that is synced and has been
/// compared with it. `header` is the original's, but for attributes, and it may have fewer records.
void rewrite_as_classic(const SerialFile& original, const Schema& header, FileFormat format);

}  // namespace landio
