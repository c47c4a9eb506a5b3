#pragma once

#include "decomp/weights.hpp"
#include "pio_bridge/schema/dataset.hpp"

namespace landio {

/// ELM spells these variables one way in history files and another in restarts.
struct Naming {
  enum class File { history, restart };
  File file = File::restart;
  bool few = false;  ///< See Conventions::few_subgrid_variables.
  bool weights_with_time = false;
  bool with_standard_names = false;
};

/// Such as `cols1d_lat`.
std::string subgrid_name(Level level, std::string_view suffix);
/// A restart's variable on `level` with the type of each point, or of its ancestor on `upper`.
std::string restart_type_name(Level level, Level upper);
/// Whether restarts describe a subgrid with a variable of this name.
bool is_subgrid_name(const std::string& name);

/// Adds the `*1d_*` variables that say where each point is, whose child it is, and of what type.
/// A name that the dataset has already is left to it. The arguments must outlive the dataset.
void add_subgrid_structure(Dataset& dataset, const Hierarchy& hierarchy, const Selection& selection,
                           Naming naming);

/// Whether that adds a variable of this name to a restart.
bool is_subgrid_structure(const Hierarchy& hierarchy, const std::string& name);

/// Likewise, adds those that hold weights, active flags, and types that change.
void add_subgrid_weights(Dataset& dataset, const Hierarchy& hierarchy, const Selection& selection,
                         const Weights& weights, Naming naming);

}  // namespace landio
