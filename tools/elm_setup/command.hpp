#pragma once

#include <string>

namespace landio::elm_setup {

struct Options {
  std::string folder;  ///< A CIME case or, with `destination`, ELM's source.
  std::string destination;
  bool force = false;
  bool undo = false;
};

/// Puts landio into a case or a SourceMods folder, or takes it out. Returns the exit status.
int set_up(const Options& options);

}  // namespace landio::elm_setup
