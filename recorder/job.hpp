#pragma once

#include <optional>

#include "history/history.hpp"
#include "recorder/description.hpp"
#include "restart/read/state_reader.hpp"
#include "restart/sets/checkpoints.hpp"
#include "restart/state/state_writer.hpp"

namespace landio {

enum class Phase { describing, restart_open, running };

/// What a job holds. The functions of start.hpp fill it in, and a Run then steps it.
struct Job {
  const Communicator& comm;
  Bridge& bridge;
  const LogSink& log;
  Model model;

  Phase phase = Phase::describing;
  Description description{};
  std::optional<Weights> weights{};
  StartPoint start{};
  std::int64_t nstep = 0;
  std::int64_t last_restart = 0;  ///< The step of the last set, or of the start.
  RestartContext context{comm,  bridge, model, description.catalogue.axes, description.host,
                         start, log};
  std::optional<StateReader> reader{};  ///< Until the first step, unless the start is cold.
  StateWriter writer{context};
  Checkpoints checkpoints{context};  ///< Before the history, so that its lock outlasts the files.
  std::optional<History> history{};
};

}  // namespace landio
