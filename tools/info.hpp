#pragma once

#include <string>

namespace landio {

/// Prints what a run folder, pointer, restart or history file holds, and changes nothing.
/// Returns 0, also if it tells of gaps or damage. Throws if the path is none of those.
int show_info(const std::string& path);

}  // namespace landio
