#pragma once

#include <landio/landio.hpp>

#include "ground.hpp"
#include "plants.hpp"
#include "surface.hpp"
#include "weather.hpp"

namespace demo {

/// A small land model. Cells never interact, so each gives the same bits on any rank.
struct Model {
  /// A cold start.
  Model(const landio::Domain& domain, const landio::Date& start);

  /// Takes the step of `dt` seconds that begins at `date`.
  void advance(const landio::Date& date, double dt);

  /// Clears forest for crops and lets towns spread, which changes weights and active flags.
  void change_land_use(double dt);

  Surface surface;
  Weather weather;
  Ground ground;
  Plants plants;
  double age = 0;  ///< Days since the cold start.
};

}  // namespace demo
