#include "model.hpp"

namespace demo {
namespace {

constexpr double smallest_forest = 0.1;  // Share of the column.
constexpr double largest_town = 0.1;     // Share of the cell.

void clear_forest(Model& model, std::size_t cell, double share) {
  Points& pfts = model.surface.pfts;
  const std::size_t first = cell * plant_types;
  const std::size_t field = first + crop;
  for (std::size_t forest = first + 1; forest <= first + last_tree; ++forest) {
    if (pfts.active[forest] == 0) continue;
    if (pfts.active[field] == 0) model.plants.sow(field);
    pfts.active[field] = 1;
    const bool last_of_it = pfts.weight[forest] < smallest_forest;
    const double cleared = pfts.weight[forest] * (last_of_it ? 1 : share);
    pfts.weight[forest] -= cleared;
    pfts.weight[field] += cleared;
    if (last_of_it) {
      pfts.active[forest] = 0;
      model.plants.cohorts[forest].clear();
    }
  }
}

void spread_towns(Points& landunits, double share) {
  for (std::size_t town = 0; town < landunits.size(); ++town) {
    if (landunits.type[town] < first_urban || landunits.weight[town] > largest_town) continue;
    const double built = landunits.weight[town] * share;
    landunits.weight[town] += built;
    landunits.weight[landunits.cell[town]] -= built;
  }
}

}  // namespace

Model::Model(const landio::Domain& domain, const landio::Date& start)
    : surface(domain),
      weather(domain, start),
      ground(surface.columns, weather),
      plants(surface, weather) {}

void Model::advance(const landio::Date& date, double dt) {
  weather.update(date);
  ground.advance(surface.columns, weather, dt);
  plants.advance(surface, weather, ground, dt);
  age += dt / seconds_per_day;
}

void Model::change_land_use(double dt) {
  const double days = dt / seconds_per_day;
  const double share = days / (days + 30);
  for (std::size_t cell = 0; cell < surface.cells.size(); ++cell) {
    const double first_day = 10 * noise(surface.cells.key[cell], 0) - 2;
    if (age >= first_day) clear_forest(*this, cell, share);
  }
  spread_towns(surface.landunits, share / 10);
}

}  // namespace demo
