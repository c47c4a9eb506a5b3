#pragma once

#include <optional>
#include <string>

#include "history/plan/stream.hpp"
#include "pio_bridge/serial/domain_file.hpp"

namespace landio {

struct CheckOptions {
  std::string config;
  std::string group;
  std::string fields;  ///< Path of the catalogue; empty for none.
  int dt = 1800;
};

/// What start-up makes of a configuration and a catalogue.
struct CheckedRun {
  CheckedRun(const CheckOptions& options, const Clock& clock, const DomainFile* domain,
             Findings& findings);

  Model model;
  std::optional<std::int64_t> catalogue_cells;  ///< The land cells of the catalogue's own grid.
  Plan plan;                                    ///< Empty without a catalogue.
};

/// Prints the findings and a line for each tape, and returns the exit status.
int check_config(const CheckOptions& options);

/// Such as "every 1 day, 30 records a file, gridded, float".
std::string describe_tape(const TapeSettings& tape);

}  // namespace landio
