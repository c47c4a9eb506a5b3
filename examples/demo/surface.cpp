#include "surface.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace demo {
namespace {

constexpr double polar_latitude = 64;
constexpr double roof_share = 0.4;

// Appends a child of `parent`, and returns its index.
int add_child(Points& children, const Points& parents, int parent, int type, double weight) {
  children.key.push_back(mix(parents.key[parent], type));
  children.cell.push_back(parents.cell[parent]);
  children.column.push_back(parents.column[parent]);
  children.parent.push_back(parent);
  children.type.push_back(type);
  children.weight.push_back(weight);
  children.active.push_back(parents.active[parent] != 0 && weight > 0 ? 1 : 0);
  return static_cast<int>(children.size()) - 1;
}

// Takes the landunit's share of the cell from the soil.
void add_landunit(Surface& surface, int cell, int type, double weight) {
  add_child(surface.landunits, surface.topounits, cell, type, weight);
  surface.landunits.weight[cell] -= weight;
}

void add_landunits(Surface& surface, const std::vector<double>& lat) {
  const int cells = static_cast<int>(surface.cells.size());
  const auto chance = [&](int cell, int salt) { return noise(surface.cells.key[cell], salt); };
  const auto polar = [&](int cell) { return std::abs(lat[cell]) > polar_latitude; };
  for (int cell = 0; cell < cells; ++cell) {
    add_child(surface.landunits, surface.topounits, cell, soil, 1);
  }
  // Every cell has room for three kinds of town, though most stay inactive.
  for (int type = first_urban; type <= last_urban; ++type) {
    for (int cell = 0; cell < cells; ++cell) {
      const double draw = chance(cell, type);
      add_landunit(surface, cell, type, draw < 0.2 && !polar(cell) ? 0.005 + draw / 5 : 0);
    }
  }
  for (const int type : {lake, land_ice}) {
    for (int cell = 0; cell < cells; ++cell) {
      const double draw = chance(cell, lake);
      if (draw < 0.3 && polar(cell) == (type == land_ice)) {
        add_landunit(surface, cell, type, 0.02 + draw / 2);
      }
    }
  }
}

void add_column(Surface& surface, int landunit, int type, double weight, double flux_scale = 1,
                double state_scale = 1) {
  const int column = add_child(surface.columns, surface.landunits, landunit, type, weight);
  surface.columns.column[column] = column;
  surface.flux_scale.push_back(flux_scale);
  surface.state_scale.push_back(state_scale);
}

// Walls and roads make a canyon, whose area is larger than the ground that it stands on.
void add_urban_columns(Surface& surface, int landunit) {
  const double height_to_width = 0.5 + 1.5 * noise(surface.landunits.key[landunit], 0);
  const double canyon_area = 2 * height_to_width + 1;
  const double third = (1 - roof_share) / 3;
  add_column(surface, landunit, roof, roof_share);
  for (const int wall : {sunlit_wall, shaded_wall}) {
    add_column(surface, landunit, wall, third, 3 * height_to_width,
               3 * height_to_width / canyon_area);
  }
  for (const int road : {impervious_road, pervious_road}) {
    add_column(surface, landunit, road, third / 2, 3, 3 / canyon_area);
  }
}

// Each soil column has all 17 plant types, of which about five are active. Crops come with land
// use.
void add_plants(Surface& surface, int column) {
  std::array<double, plant_types> cover{};
  for (int type = 0; type < crop; ++type) {
    const double draw = noise(surface.columns.key[column], type);
    cover.at(type) = draw < 0.3 ? 0.5 + draw : 0;
  }
  cover[bare_ground] = 0.3;
  const double total = std::accumulate(cover.begin(), cover.end(), 0.0);
  for (int type = 0; type < plant_types; ++type) {
    add_child(surface.pfts, surface.columns, column, type, cover.at(type) / total);
  }
}

}  // namespace

Surface::Surface(const landio::Domain& domain) {
  for (int cell = 0; cell < std::ssize(domain.ids); ++cell) {
    cells.key.push_back(mix(domain.ids[cell], 0));
    cells.cell.push_back(cell);
    cells.column.push_back(cell);
    cells.active.push_back(1);
    add_child(topounits, cells, cell, 1, 1);
  }
  add_landunits(*this, domain.cell_lat);
  for (int landunit = 0; landunit < std::ssize(landunits); ++landunit) {
    landunits.column[landunit] = static_cast<int>(columns.size());
    if (landunits.type[landunit] >= first_urban) {
      add_urban_columns(*this, landunit);
    } else {
      add_column(*this, landunit, landunits.type[landunit], 1);
    }
  }
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (columns.type[column] == soil) {
      add_plants(*this, column);
    } else {
      add_child(pfts, columns, column, bare_ground, 1);
    }
  }
}

const Points& Surface::on(landio::Level level) const {
  return *std::array{&cells, &topounits, &landunits, &columns, &pfts}.at(static_cast<int>(level));
}

}  // namespace demo
