#include "ground.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr double deepest_snow = 1000;  // mm of water

// Backward Euler for heat conduction, which is stable for any step. All columns share its matrix.
class Conduction {
 public:
  Conduction(const std::array<double, Ground::soil_layers>& depth, double dt) {
    constexpr double diffusivity = 6e-7;  // m^2/s
    for (int k = 0; k < layers; ++k) {
      const double above = depth[k] - (k == 0 ? 0 : depth[k - 1]);
      const double below = k == layers - 1 ? above : depth[k + 1] - depth[k];
      const double rate = diffusivity * dt / ((above + below) / 2);
      const double down = k == layers - 1 ? 0 : rate / below;
      up_[k] = rate / above;
      scale_[k] = 1 / (1 + up_[k] + down - (k == 0 ? 0 : up_[k] * down_[k - 1]));
      down_[k] = down * scale_[k];
    }
  }

  void solve(double surface, double* temperature, std::size_t stride) const {
    double neighbour = surface;
    for (int k = 0; k < layers; ++k) {
      neighbour = (temperature[k * stride] + up_[k] * neighbour) * scale_[k];
      temperature[k * stride] = neighbour;
    }
    for (int k = layers - 2; k >= 0; --k) {
      neighbour = temperature[k * stride] + down_[k] * neighbour;
      temperature[k * stride] = neighbour;
    }
  }

 private:
  static constexpr int layers = Ground::soil_layers;
  std::array<double, layers> up_{};
  std::array<double, layers> down_{};
  std::array<double, layers> scale_{};
};

// Layers come and go with the pack's mass, and each follows the one above it with a lag.
void update_snow_layers(Ground& ground, std::size_t column, double air, double dt) {
  constexpr std::array<double, Ground::snow_layers> least_mass{1, 10, 30, 80, 200};
  const int layers =
      static_cast<int>(std::count_if(least_mass.begin(), least_mass.end(),
                                     [&](double mass) { return ground.snow[column] > mass; }));
  double above = std::min(air, freezing);
  for (int k = Ground::snow_layers - layers; k < Ground::snow_layers; ++k) {
    double& temperature = ground.snow_temperature[k * ground.snow.size() + column];
    if (k < Ground::snow_layers + ground.snl[column]) temperature = above;
    temperature += (above - temperature) * dt / (dt + 20000);
    above = temperature;
  }
  ground.snl[column] = -layers;
}

void update_water(Ground& ground, std::size_t column, double air, double sunlight, double fall,
                  double dt) {
  double& snow = ground.snow[column];
  double& water = ground.water[column];
  const double melt = std::clamp(4 * (air - freezing) * dt / seconds_per_day, 0.0, snow);
  const double snowfall = air < freezing ? fall : 0;
  snow = std::min(deepest_snow, snow + snowfall - melt);
  water += fall - snowfall + melt;
  water /= 1 + (air < freezing ? 0 : 2e-7 * sunlight * dt / Ground::bucket_size);
  ground.runoff[column] = std::max(0.0, water - Ground::bucket_size) / dt;
  water = std::min(water, Ground::bucket_size);
}

}  // namespace

Ground::Ground(const Points& columns, const Weather& weather)
    : soil_temperature(columns.allocate(soil_layers)),
      water(columns.allocate()),
      snow(columns.allocate()),
      snl(columns.size()),
      snow_temperature(columns.allocate(snow_layers)),
      sensible_heat(columns.allocate()),
      runoff(columns.allocate()) {
  for (int k = 0; k < soil_layers; ++k) {
    depth[k] = 0.025 * (std::exp(0.5 * (k + 0.5)) - 1);
    column_depth.insert(column_depth.end(), columns.size(), depth[k]);
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns.active[column] == 0) continue;
    const double climate = weather.climate[columns.cell[column]];
    for (int k = 0; k < soil_layers; ++k) soil_temperature[k * columns.size() + column] = climate;
    water[column] = bucket_size * (0.6 + 0.4 * noise(columns.key[column], 0));
    snow[column] = std::clamp(8 * (freezing - climate), 0.0, deepest_snow);
    update_snow_layers(*this, column, climate, 0);
  }
}

void Ground::advance(const Points& columns, const Weather& weather, double dt) {
  const Conduction conduction(depth, dt);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns.active[column] == 0) continue;
    const int cell = columns.cell[column];
    const double air = weather.air_temperature[cell];
    const double sunlight = columns.type[column] == shaded_wall ? 0 : weather.sunlight[cell];
    update_water(*this, column, air, sunlight, weather.precipitation[cell] * dt, dt);
    update_snow_layers(*this, column, air, dt);
    const double surface = snl[column] < 0
                               ? snow_temperature[(snow_layers - 1) * columns.size() + column]
                               : air + sunlight * (0.012 - 0.008 * water[column] / bucket_size);
    conduction.solve(surface, &soil_temperature[column], columns.size());
    sensible_heat[column] = 15 * (soil_temperature[column] - air);
  }
}

}  // namespace demo
