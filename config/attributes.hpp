#pragma once

#include <string>
#include <vector>

#include "config/text/yaml.hpp"
#include "core/value_type.hpp"

namespace landio {

/// A NetCDF attribute as the user typed it.
struct GivenAttribute {
  std::string name;
  /// Numbers without quotes are integers if they are written so and fit, and otherwise doubles.
  ValueType type = ValueType::text;
  std::string text{};  ///< As typed, also for a number.
  std::vector<double> numbers{};
};
using GivenAttributes = std::vector<GivenAttribute>;

/// An entry of `hist_attributes`: a mapping, or the path of a file that holds one.
struct AttributeSource {
  std::string path;
  GivenAttributes attributes;
};

/// Reads a mapping of names to text, numbers or lists of numbers. Throws a config error.
GivenAttributes as_attributes(const Yaml& map);

}  // namespace landio
