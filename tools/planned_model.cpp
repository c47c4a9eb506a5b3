#include "tools/planned_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"

namespace landio {
namespace {

// Points per land cell in a half-degree run of ELM.
constexpr PerLevel<double> elm_ratios{{1, 1, 4.3, 16.3, 32.3}};

std::int64_t scaled(std::int64_t count, double factor) {
  const double points = static_cast<double>(count) * factor;
  if (points > 1e15)
    fail(ErrorKind::config, "the catalogue's subgrid sizes are impossible; check them");
  return std::llround(points);
}

double ratio(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
}

Selection selection_of(const Catalogue& catalogue, std::int64_t cells) {
  const double share = ratio(cells, catalogue.sizes[Level::gridcell].value_or(0));
  Selection selection;
  for (const Level level : subgrid_levels) {
    if (const auto size = catalogue.sizes[level]) {
      selection[level] = Points{{}, {}, {}, make_distribution(scaled(*size, share), {})};
    }
  }
  return selection;
}

std::int64_t cells_in(const Region& region, const DomainFile& domain) {
  std::int64_t cells = 0;
  for (std::int64_t block = 0; block < domain.blocks(); ++block) {
    cells += std::ranges::count_if(domain.land_in(block), [&](const LandCell& cell) {
      return in_region(region, cell.lat, cell.lon);
    });
  }
  return cells;
}

}  // namespace

Model planned_model(const CheckedRun& run, const DomainFile& domain, const Clock& clock) {
  Model model{run.settings, clock, {}, run.catalogue, {}};
  Catalogue& catalogue = model.catalogue;
  const std::int64_t cells = domain.land_cells();
  const double growth = ratio(cells, catalogue.sizes[Level::gridcell].value_or(0));
  for (const Level level : subgrid_levels) {
    auto& size = catalogue.sizes[level];
    if (!size) continue;
    size = run.sizes_assumed ? scaled(cells, elm_ratios[level]) : scaled(*size, growth);
    LevelMap& map = model.hierarchy.levels[level].emplace();
    if (catalogue.typed[level]) map.type.emplace();
  }
  for (FieldInfo& state : catalogue.states) {
    if (state.items) state.items = scaled(*state.items, growth);
  }
  model.hierarchy.all = selection_of(catalogue, cells);

  GridMap& grid = model.hierarchy.grid;
  grid.structured = domain.structured();
  grid.lat_axis = domain.lat_axis();
  grid.lon_axis = domain.lon_axis();
  grid.ids = make_distribution(domain.points(), {});
  if (!grid.structured) grid.mesh = {catalogue.corners, grid.ids};
  if (catalogue.has_area && domain.has_area()) grid.area.emplace();
  for (const auto& [name, bytes] : catalogue.attribute_bytes) {
    model.attributes.set({name, std::string(bytes, ' ')});
  }
  return model;
}

std::vector<State> planned_states(const Model& model) {
  std::vector<State> states;
  for (const FieldInfo& info : model.catalogue.states) {
    State& state = states.emplace_back(State{info});
    if (!info.items) continue;
    state.items = fmt::format("items_{}", *info.items);
    state.item_places = make_distribution(*info.items, {});
  }
  return states;
}

Footprint planned_footprint(const Model& model, const DomainFile& domain, const TapeSettings& tape,
                            std::vector<Site> sites, Findings& findings) {
  Footprint footprint = whole_footprint(model.hierarchy.grid);
  if (!tape.region && sites.empty()) return footprint;
  const std::int64_t cells = tape.region ? cells_in(*tape.region, domain) : std::ssize(sites);
  footprint.subset = selection_of(model.catalogue, cells);
  footprint.map = make_distribution(cells, {});
  if (!tape.region) {
    footprint.shape = Footprint::Shape::sites;
    footprint.distances_km.resize(sites.size());
    footprint.sites = std::move(sites);
  } else if (cells == 0) {
    findings.error(place_of(tape.places, "hist_region"),
                   "hist_region holds the centre of no land cell; widen or move it");
  } else if (domain.structured()) {
    const RegionWindow window = window_of(*tape.region, model.hierarchy.grid);
    footprint.map = make_distribution(std::ssize(window.rows) * std::ssize(window.columns), {});
    footprint.lat_axis = window.lat_axis;
    footprint.lon_axis = window.lon_axis;
  }
  return footprint;
}

}  // namespace landio
