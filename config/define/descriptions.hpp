#pragma once

#include "config/settings.hpp"
#include "config/text/yaml.hpp"

// The keys of a definition that only describe it. Each function throws a config error.
namespace landio {

void read_own_attributes(const Yaml& map, Definition& definition);
std::vector<ScalarCoordinate> as_scalars(const Yaml& map);
AxisNaming as_axis_naming(const Yaml& value);

}  // namespace landio
