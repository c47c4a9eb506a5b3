#pragma once

#include <array>
#include <vector>

#include "surface.hpp"
#include "weather.hpp"

namespace demo {

/// The physics of columns: heat conduction, a snow pack and a bucket of water.
struct Ground {
  static constexpr int soil_layers = 15;
  static constexpr int snow_layers = 5;
  static constexpr double bucket_size = 150;  ///< mm

  Ground(const Points& columns, const Weather& weather);

  void advance(const Points& columns, const Weather& weather, double dt);

  std::array<double, soil_layers> depth{};  ///< m
  std::vector<double> column_depth;         ///< The same, as `[layer][column]`.

  // State. Layered arrays are `[layer][column]`, as in ELM.
  std::vector<double> soil_temperature;  ///< K
  std::vector<double> water;             ///< mm
  std::vector<double> snow;              ///< mm of water
  std::vector<int> snl;                  ///< Minus the number of snow layers, as in ELM.
  std::vector<double> snow_temperature;  ///< K; only the last -snl layers exist.

  // Made anew at each step.
  std::vector<double> sensible_heat;  ///< W/m^2
  std::vector<double> runoff;         ///< mm/s
};

}  // namespace demo
