#pragma once

#include "tools/plan.hpp"

namespace landio {

void print_plan(const Forecast& plan);
/// docs/commands.md describes the object.
void print_plan_as_json(const Forecast& plan);

}  // namespace landio
