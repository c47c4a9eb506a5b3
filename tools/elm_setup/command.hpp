#pragma once

#include <string>

namespace landio::elm_setup {

struct Options {
  std::string elm_source;
  std::string destination;
  bool force = false;
};

/// Fills a case's SourceMods folder, prints the flags to build with, and returns the exit status.
int set_up(const Options& options);

}  // namespace landio::elm_setup
