#pragma once

#include "history/plan/tape_plan.hpp"

namespace landio {

/// Gives a finished product its definition's attributes, scalar coordinates and name for its axis.
/// Throws a config error if it has no axis to name.
void describe_as_defined(const TapePlan& plan, const Definition& definition, Product& product);

}  // namespace landio
