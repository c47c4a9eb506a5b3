#pragma once

#include <vector>

#include "ground.hpp"
#include "surface.hpp"
#include "weather.hpp"

namespace demo {

/// Trees of one age.
struct Cohort {
  double height = 0;  ///< m
  int age = 0;        ///< Steps.
};

/// The physics of pfts: leaves, cohorts of trees, and the carbon that they leave in the soil.
struct Plants {
  Plants(const Surface& surface, const Weather& weather);

  void advance(const Surface& surface, const Weather& weather, const Ground& ground, double dt);

  /// Readies a pft that has just become active.
  void sow(std::size_t pft);

  // State.
  std::vector<float> leaf_area;
  std::vector<double> seeds;  ///< gC/m^2
  std::vector<std::vector<Cohort>> cohorts;
  std::vector<double> soil_carbon;  ///< gC/m^2, per column.
  double co2 = 370;                 ///< ppm, the same on all ranks.

  // Made anew at each step.
  std::vector<double> air_temperature;  ///< K
  std::vector<double> photosynthesis;   ///< gC/m^2/s
  std::vector<double> canopy_height;    ///< m; missing where there are no trees.
  std::vector<int> cohort_count;
};

}  // namespace demo
