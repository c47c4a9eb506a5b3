#pragma once

#include <span>

#include "history/sample/field_source.hpp"
#include "model/model.hpp"
#include "pio_bridge/transfer/bridge.hpp"

namespace landio {

/// What the stages of history work with. All of it must outlive them.
struct HistoryContext {
  const Communicator& comm;
  Bridge& bridge;
  const Model& model;
  const Weights& weights;
  std::span<const FieldSource> fields;  ///< In the catalogue's order.
  std::span<const FieldSource> constants;
  const LogSink& log;
};

}  // namespace landio
