#pragma once

#include "history/files/frame.hpp"
#include "pio_bridge/transfer/bridge.hpp"

namespace landio {

/// Collective on the bridge. The same frame with its values finished, and moved to the grid of the
/// tape's `hist_map`. `frame` is left as it was.
Frame remapped(Bridge& bridge, const TapePlan& plan, Frame& frame);

}  // namespace landio
