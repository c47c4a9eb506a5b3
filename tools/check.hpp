#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "config/sites.hpp"
#include "history/plan/tape_spec.hpp"

namespace landio {

struct CheckOptions {
  std::string config;
  std::string group;
  std::string fields;  ///< Path of the catalogue; empty for none.
  int dt = 1800;
};

/// What start-up makes of a configuration and a catalogue.
struct CheckedRun {
  Settings settings;
  Catalogue catalogue;
  bool sizes_assumed = false;  ///< The catalogue gave none, so each level has one point.
  std::vector<TapeSpec> tapes;
  std::map<int, std::vector<Site>> sites;  ///< By tape number.
};

CheckedRun check_run(const CheckOptions& options, Findings& findings);

/// Prints the findings and a line for each tape, and returns the exit status.
int check_config(const CheckOptions& options);

/// Such as "every 1 day, 30 records a file, gridded, float".
std::string describe_tape(const TapeSettings& tape);

}  // namespace landio
