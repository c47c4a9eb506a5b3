#pragma once

#include <string>

#include "tools/model_setup/land_model.hpp"

namespace landio::model_setup {

struct Options {
  std::string folder;  ///< A CIME case or, with `destination`, the model's source.
  std::string destination;
  bool force = false;
  bool undo = false;
};

/// Puts landio into a case or a SourceMods folder, or takes it out. Returns the exit status.
int set_up(const LandModel& model, const Options& options);

}  // namespace landio::model_setup
