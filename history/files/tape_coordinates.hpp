#pragma once

#include <string>
#include <vector>

#include "history/files/tape_layout.hpp"

// The variables that place a tape's values in space: its map, and the host's axes.
namespace landio {

std::vector<std::string> map_dimensions(const Footprint& footprint);
void define_map(Schema& schema, const Footprint& footprint);

/// Gives a variable on the map what CF needs to find its place and its area.
void refer_to_map(Variable& variable, const TapeLayout& layout);
/// Adds a variable without time.
void add_on_map(Dataset& dataset, const TapeLayout& layout, Variable variable, PlaneCopy copy);

void add_axes(Dataset& dataset, const TapeLayout& layout);
/// Adds the coordinates, area and land mask, except those that are there as the host's constants.
void add_map(Dataset& dataset, const TapeLayout& layout);

}  // namespace landio
