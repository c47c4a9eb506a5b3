#pragma once

#include "config/attributes.hpp"
#include "pio_bridge/schema/schema.hpp"

namespace landio {

/// Sets the user's attributes, each in place of any of its name.
void set_given(Attributes& attributes, const GivenAttributes& given);

}  // namespace landio
