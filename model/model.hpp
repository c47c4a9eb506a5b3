#pragma once

#include "config/catalogue/catalogue.hpp"
#include "config/settings.hpp"
#include "core/schedule.hpp"
#include "decomp/hierarchy.hpp"
#include "landio/clock.hpp"
#include "pio_bridge/schema/dataset.hpp"

namespace landio {

/// What every file of a run is described from. Plain data that does not change after start-up.
struct Model {
  Settings settings;
  Clock clock;
  Hierarchy hierarchy;
  Catalogue catalogue;
  Attributes attributes;  ///< The host's own.
};

/// When restarts are due in a job that begins after `first_step`, if the settings have a period.
std::optional<Schedule> restart_schedule(const Model& model, std::int64_t first_step);

/// An empty file with the host's attributes, and a dimension for each level and axis.
Dataset start_dataset(const Model& model, const Selection& selection, std::string_view title);

}  // namespace landio
