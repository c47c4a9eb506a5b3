#pragma once

#include "pio_bridge/transfer/bridge.hpp"
#include "restart/read/start_point.hpp"
#include "restart/state/state.hpp"

namespace landio {

/// What reading and writing restarts work with. All of it must outlive them. It may still grow,
/// since a host describes itself while it reads.
struct RestartContext {
  const Communicator& comm;
  Bridge& bridge;
  const Model& model;
  const std::vector<AxisInfo>& axes;  ///< All that the host has added so far.
  const HostState& host;
  const StartPoint& start;
  const LogSink& log;
};

}  // namespace landio
