#pragma once

#include <optional>
#include <string>

#include "history/plan/tape_plan.hpp"
#include "pio_bridge/serial/domain_file.hpp"

namespace landio {

struct RunOptions {
  std::string config;
  std::string group;
  std::string fields;  ///< Path of the catalogue; empty for none.
  int dt = 1800;
};

Settings read_config(const RunOptions& options, Findings& findings);

/// What start-up makes of a configuration and a catalogue.
struct CheckedRun {
  CheckedRun(const Settings& settings, const std::string& fields, const Clock& clock,
             const DomainFile* its_domain, Findings& findings);

  [[nodiscard]] std::optional<std::int64_t> catalogue_cells() const {
    return catalogue_sizes[Level::gridcell];
  }

  Model model;
  const DomainFile* domain;  ///< May be null.
  /// On the catalogue's own grid. A host gives them, and a catalogue by hand need not.
  PerLevel<std::optional<std::int64_t>> catalogue_sizes;
  TapePlans plans;  ///< Without a catalogue, its tapes have no fields.
};

/// Such as "every 1 day, 30 records a file, gridded, float".
std::string describe_tape(const TapeSettings& tape);

}  // namespace landio
