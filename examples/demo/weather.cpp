#include "weather.hpp"

#include <algorithm>
#include <cmath>

#include "world.hpp"

namespace demo {

Weather::Weather(const landio::Domain& domain, const landio::Date& date)
    : sunlight(domain.ids.size()),
      air_temperature(domain.ids.size()),
      climate(domain.ids.size()),
      precipitation(domain.ids.size()) {
  for (std::size_t cell = 0; cell < domain.ids.size(); ++cell) {
    lat.push_back(radians(domain.cell_lat[cell]));
    lon.push_back(radians(domain.cell_lon[cell]));
    elevation.push_back(elevation_at(domain.cell_lat[cell], domain.cell_lon[cell]));
  }
  update(date);
}

void Weather::update(const landio::Date& date) {
  const double time_of_day = date.second / seconds_per_day;
  // Months of equal length are near enough in every calendar.
  const double day = (date.month - 1) * 30.5 + (date.day - 1) + time_of_day;
  const double declination = radians(-23.4) * std::cos(radians(360 * (day + 10) / 366));
  for (std::size_t cell = 0; cell < lat.size(); ++cell) {
    const double hour_angle = radians(360 * time_of_day - 180) + lon[cell];
    const double sun =
        std::max(0.0, std::sin(lat[cell]) * std::sin(declination) +
                          std::cos(lat[cell]) * std::cos(declination) * std::cos(hour_angle));
    // Two waves that travel east stand in for storms.
    const double storm = 0.6 * std::sin(5 * lon[cell] + 7 * lat[cell] - 0.9 * day) +
                         0.4 * std::sin(3 * lon[cell] - 11 * lat[cell] - 0.37 * day);
    const double rain_belts = 1.1 + std::cos(7 * (lat[cell] - 0.3 * declination));
    sunlight[cell] = (850 - 200 * storm) * sun;
    climate[cell] = 240 + 61 * std::cos(lat[cell] - 0.7 * declination) - 0.0055 * elevation[cell];
    air_temperature[cell] = climate[cell] + 10 * (sun - 0.25) - 5 * storm * std::sin(lat[cell]);
    precipitation[cell] = 12 * rain_belts * std::max(0.0, storm) / seconds_per_day;
  }
}

}  // namespace demo
