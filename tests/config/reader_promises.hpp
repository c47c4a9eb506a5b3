#pragma once

#include <string>

namespace landio {

/// Gives `text` to the readers of configurations, namelists and sites. Each must either refuse it
/// with a config error or return something sound. Throws if one does not.
void check_reader_promises(const std::string& text);

}  // namespace landio
