#pragma once

#include "tools/plan.hpp"

namespace landio {

void print_plan(const Plan& plan);
/// docs/commands.md describes the object.
void print_plan_as_json(const Plan& plan);

}  // namespace landio
