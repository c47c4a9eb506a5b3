#pragma once

#include "config/catalogue/catalogue.hpp"
#include "config/settings.hpp"
#include "core/schedule.hpp"
#include "decomp/hierarchy.hpp"
#include "landio/clock.hpp"
#include "model/cell_sum.hpp"
#include "pio_bridge/schema/dataset.hpp"

namespace landio {

/// What every file of a run is described from. Plain data that does not change after start-up.
struct Model {
  Settings settings;
  Clock clock;
  Hierarchy hierarchy;
  Catalogue catalogue;
  Attributes attributes;  ///< The host's own.
  /// Over all cells. Nothing if the grid has no areas, or a tool cannot know them.
  std::optional<CellSum> area_sum{};
  std::optional<CellSum> landfrac_sum{};
};

/// Collective. Sets those sums, from the grid and each owned cell's `landfrac`.
void add_up_cells(const Communicator& comm, std::span<const double> landfrac, Model& model);
/// Why the cell areas cannot be true, if they cannot.
std::optional<std::string> fault_of_areas(const Model& model);

/// When restarts are due in a job that begins after `first_step`, if the settings have a period.
std::optional<Schedule> restart_schedule(const Model& model, std::int64_t first_step);

/// An empty file with the host's attributes, and a dimension for each level and axis.
Dataset start_dataset(const Model& model, const Selection& selection, std::string_view title);

}  // namespace landio
