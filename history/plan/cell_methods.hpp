#pragma once

#include "history/plan/tape_plan.hpp"

namespace landio {

/// CF's account of what was done to a product's samples, over area and time.
std::string cell_methods_of(const TapePlan& plan, const Product& product);

}  // namespace landio
