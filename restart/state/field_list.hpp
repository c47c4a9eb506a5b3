#pragma once

#include <span>

#include "restart/state/state.hpp"

namespace landio {

/// Writes the catalogue that `hist_fields_list_file` asks for, with `states` as its state. Serial.
void write_field_list(const Model& model, std::span<const State> states,
                      std::span<const AxisInfo> restart_axes = {});

}  // namespace landio
