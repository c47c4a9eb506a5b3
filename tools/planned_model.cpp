#include "tools/planned_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "decomp/grid_axes.hpp"
#include "history/plan/tape_fields.hpp"
#include "pio_bridge/serial/left_out_land.hpp"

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

// A catalogue without sizes was not written by the host, which may well give what it leaves out.
void assume_types_and_bounds(Catalogue& catalogue) {
  constexpr PerLevel<std::int32_t> elm_types{{0, 0, 7, 9, 17}};
  for (const Level level : subgrid_levels) {
    auto& types = catalogue.types[level];
    if (!catalogue.typed[level] || !types.empty()) continue;
    for (std::int32_t code = 0; code < elm_types[level]; ++code) types[code] = "";
    catalogue.has_assumed_types = true;
  }
  for (AxisInfo& axis : catalogue.axes) {
    if (axis.coordinates.empty()) axis.bounds.assign(axis.size + 1, std::nan(""));
  }
}

void add_up_domain(const DomainFile& domain, Model& model) {
  CellSum area;
  CellSum landfrac;
  domain.for_each_land_cell([&](const LandCell& cell) {
    area.add(cell.id, cell.area);
    landfrac.add(cell.id, std::clamp(cell.frac, 0.0, 1.0));
  });
  if (model.hierarchy.grid.area) model.area_sum = area;
  if (model.hierarchy.grid.landfrac) model.landfrac_sum = landfrac;
}

void check_map(const std::string& path, const MapFile& map, const DomainFile& domain) {
  check_source_count(path, map.shape().sources, domain.points());
  std::vector<MapFile::Source> sources;
  std::int64_t first = 0;
  LeftOutLand left_out(map.shape());
  domain.for_each_land_cell([&](const LandCell& cell) {
    if (cell.id >= first + std::ssize(sources)) sources = map.sources(first = cell.id);
    check_source(path, sources[cell.id - first], cell.id, cell.lat, cell.lon);
    left_out.add_land(cell.id, sources[cell.id - first]);
  });
  for (std::int64_t t = 0; left_out.has_doubts() && t < map.shape().targets; t += MapFile::block)
    left_out.look_in(map.targets(t));
  if (const auto ids = left_out.cells(); !ids.empty())
    check_none_left_out(path, std::ssize(ids), ids.front());
}

}  // namespace

void populate(Model& model, const DomainFile* domain) {
  Catalogue& catalogue = model.catalogue;
  const bool sizes_assumed = !catalogue.sizes[Level::gridcell];
  if (sizes_assumed) catalogue.sizes.items.fill(1);
  add_weight_fields(catalogue);
  if (sizes_assumed) assume_types_and_bounds(catalogue);
  const std::int64_t cells = domain != nullptr ? domain->land_cells() : 1;
  const double growth = ratio(cells, catalogue.sizes[Level::gridcell].value_or(0));
  for (const Level level : subgrid_levels) {
    auto& size = catalogue.sizes[level];
    if (!size) continue;
    size = sizes_assumed ? scaled(cells, elm_ratios[level]) : scaled(*size, growth);
    LevelMap& map = model.hierarchy.levels[level].emplace();
    if (catalogue.typed[level]) map.type.emplace();
  }
  for (FieldInfo& state : catalogue.states) {
    if (state.items) state.items = scaled(*state.items, growth);
  }
  model.hierarchy.all = selection_of(catalogue, cells);

  GridMap& grid = model.hierarchy.grid;
  grid.structured = domain == nullptr || domain->structured();
  grid.lat_axis = domain != nullptr ? domain->lat_axis() : std::vector{0.0};
  grid.lon_axis = domain != nullptr ? domain->lon_axis() : std::vector{0.0};
  grid.ids = make_distribution(domain != nullptr ? domain->points() : 1, {});
  if (!grid.structured) grid.mesh = {catalogue.corners, grid.ids};
  if (catalogue.has_area && (domain == nullptr || domain->has_area())) grid.area.emplace();
  if (catalogue.has_landfrac && (domain == nullptr || domain->has_frac())) grid.landfrac.emplace();
  find_bands(Communicator(), grid);
  if (domain != nullptr) add_up_domain(*domain, model);
  for (const auto& [name, bytes] : catalogue.attribute_bytes) {
    model.attributes.set({name, std::string(bytes, ' ')});
  }
}

Hierarchy known_points(const Model& model, const DomainFile* domain,
                       const PerLevel<std::optional<std::int64_t>>& sizes) {
  Hierarchy known{model.hierarchy.grid, {}, {}};
  for (const Level level : subgrid_levels) {
    if (!sizes[level]) continue;
    known.levels[level].emplace();
    known.all[level] = Points{{}, {}, {}, make_distribution(*sizes[level], {})};
  }
  if (domain == nullptr) return known;
  std::vector<std::int64_t> ids;
  domain->for_each_land_cell([&](const LandCell& cell) {
    ids.push_back(cell.id);
    known.grid.lat.push_back(cell.lat);
    known.grid.lon.push_back(cell.lon);
  });
  std::vector<LocalIndex> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  known.levels[Level::gridcell]->cell = order;
  known.all[Level::gridcell] =
      Points{order, order, {}, make_distribution(std::ssize(order), {order.begin(), order.end()})};
  known.grid.ids = make_distribution(domain->points(), std::move(ids));
  return known;
}

std::vector<State> planned_states(const Model& model) {
  std::vector<State> states;
  for (const FieldInfo& info : model.catalogue.states) {
    State& state = states.emplace_back(State{info});
    for (const std::string& name : info.axes) {
      const auto axis = std::ranges::find(model.catalogue.axes, name, &AxisInfo::name);
      state.values = state.values.along({.size = axis->size}, 0);
    }
    if (!info.items) continue;
    state.items = fmt::format("items_{}", *info.items);
    state.item_places = make_distribution(*info.items, {});
  }
  return states;
}

TapeCells estimate_cells(const Model& model, const DomainFile* domain, const TapeSettings& tape) {
  if (!tape.map.empty()) {
    const MapFile map(tape.map);
    if (domain != nullptr) check_map(tape.map, map, *domain);
    return {.regridding = Regridding{tape.map, map.shape(), map.lat_axis(), map.lon_axis()}};
  }
  if (tape.region && domain != nullptr) {
    std::int64_t cells = 0;
    domain->for_each_land_cell([&](const LandCell& cell) {
      cells += in_region(*tape.region, cell.lat, cell.lon) ? 1 : 0;
    });
    check_has_cells(*tape.region, cells);
    return {selection_of(model.catalogue, cells)};
  }
  if (tape.sites.empty()) return {};
  const auto sites = parse_sites(read_text(tape.sites, max_sites_bytes), tape.sites);
  return {selection_of(model.catalogue, std::ssize(sites)), sites,
          std::vector<double>(sites.size())};
}

}  // namespace landio
