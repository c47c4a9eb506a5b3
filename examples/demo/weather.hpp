#pragma once

#include <landio/landio.hpp>
#include <vector>

namespace demo {

constexpr double freezing = 273.15;
constexpr double seconds_per_day = 86400;

/// What drives each cell. It follows from place and date alone, and so needs no restart.
struct Weather {
  Weather(const landio::Domain& domain, const landio::Date& date);

  void update(const landio::Date& date);

  std::vector<double> lat;              ///< Radians.
  std::vector<double> lon;              ///< Radians.
  std::vector<double> elevation;        ///< m
  std::vector<double> sunlight;         ///< W/m^2
  std::vector<double> air_temperature;  ///< K
  std::vector<double> climate;          ///< K: the air without its daily cycle and its storms.
  std::vector<double> precipitation;    ///< mm/s
};

}  // namespace demo
