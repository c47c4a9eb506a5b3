#include "describe.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace demo {

using landio::layered;
using landio::Level;

namespace {

ModelAxes describe_axes(landio::Recorder& io, const Ground& ground, const Catalogue& catalogue) {
  const auto free_name = [&](const std::string& name, std::int64_t size) {
    const auto found = catalogue.axes.find(name);
    return found == catalogue.axes.end() || found->second == size ? name : name + "_demo";
  };
  std::vector<double> edges{0};
  for (int k = 1; k < Ground::soil_layers; ++k) {
    edges.push_back((ground.depth.at(k - 1) + ground.depth.at(k)) / 2);
  }
  edges.push_back(2 * ground.depth.back() - edges.back());
  const auto add_soil_axis = [&](const std::string& name, std::int64_t layers) {
    return io.add_axis(name, std::span(ground.depth).first(layers),
                       {.units = "m",
                        .long_name = "coordinate soil levels",
                        .positive = "down",
                        .bounds = std::span(edges).first(layers + 1)});
  };
  const ModelAxes axes{
      .soil = add_soil_axis(free_name("levgrnd", Ground::soil_layers), Ground::soil_layers),
      .snow = io.add_axis(free_name("levsno", Ground::snow_layers), Ground::snow_layers)};
  for (const auto& [name, size] : catalogue.axes) {
    const bool in_soil = name == "levgrnd" || name == "levsoi" || name == "levdcmp";
    if (in_soil && size <= Ground::soil_layers) add_soil_axis(name, size);
  }
  return axes;
}

void name_types(landio::Recorder& io) {
  using Names = std::initializer_list<std::pair<int, const char*>>;
  for (const auto& [code, name] : Names{{soil, "soil"}, {land_ice, "ice"}, {lake, "lake"}}) {
    io.name_type(Level::landunit, code, name);
    io.name_type(Level::column, code, name);
  }
  const auto name_from = [&](Level level, int code, std::initializer_list<const char*> names) {
    for (const char* name : names) io.name_type(level, code++, name);
  };
  name_from(Level::landunit, first_urban, {"city centre", "dense town", "suburb"});
  name_from(Level::column, roof,
            {"roof", "sunlit wall", "shaded wall", "impervious road", "pervious road"});
  name_from(
      Level::pft, bare_ground,
      {"bare ground", "temperate conifer", "boreal conifer", "larch", "tropical evergreen tree",
       "temperate evergreen tree", "tropical deciduous tree", "temperate deciduous tree",
       "boreal deciduous tree", "evergreen shrub", "temperate shrub", "boreal shrub",
       "arctic grass", "C3 grass", "C4 grass", "crop", "irrigated crop"});
}

void describe_constants(landio::Recorder& io, const landio::Domain& domain, const Model& model,
                        const ModelAxes& axes, const Catalogue& catalogue) {
  const auto add = [&](std::string_view name, Level level, const landio::Array& values,
                       const landio::FieldOptions& options) {
    const auto same_name = [&](const CatalogueEntry& field) { return field.name == name; };
    if (std::none_of(catalogue.fields.begin(), catalogue.fields.end(), same_name)) {
      io.add_constant(name, level, values, options);
    }
  };
  add("landfrac", Level::gridcell, domain.frac, {.units = "1", .long_name = "land fraction"});
  add("topo", Level::gridcell, model.weather.elevation,
      {.units = "m", .long_name = "grid cell topography"});
  add("ZSOI", Level::column, layered(model.ground.column_depth, axes.soil),
      {.units = "m", .long_name = "soil depth", .landunit_mask = "nonurb"});
}

void describe_state(landio::Recorder& io, Model& model, const ModelAxes& axes) {
  Ground& ground = model.ground;
  io.add_state("T_SOIL", Level::column, layered(ground.soil_temperature, axes.soil),
               {.units = "K", .long_name = "soil temperature"});
  io.add_state("T_SNOW", Level::column, layered(ground.snow_temperature, axes.snow),
               {.units = "K", .long_name = "snow temperature"});
  io.add_state("SNLSNO", Level::column, ground.snl, {.long_name = "minus the snow layers"});
  io.add_state("H2OSNO", Level::column, ground.snow, {.units = "mm", .long_name = "snow water"});
  io.add_state("WATER", Level::column, ground.water, {.units = "mm", .long_name = "soil water"});

  Plants& plants = model.plants;
  io.add_state("SOILC", Level::column, plants.soil_carbon, {.units = "gC/m^2"});
  io.add_state("TLAI", Level::pft, plants.leaf_area, {.long_name = "leaf area index"});
  io.add_state("SEEDC", Level::pft, plants.seeds, {.units = "gC/m^2"});
  io.add_state("CO2", Level::global, landio::scalar(plants.co2), {.units = "ppm"});
  io.add_state("AGE", Level::global, landio::scalar(model.age),
               {.long_name = "days since the cold start"});

  Surface& surface = model.surface;
  io.add_state("LANDUNIT_SHARE", Level::landunit, surface.landunits.weight);
  io.add_state("PFT_SHARE", Level::pft, surface.pfts.weight);
  io.add_state("PFT_ACTIVE", Level::pft, landio::logicals(surface.pfts.active));
}

}  // namespace

ModelAxes describe_model(landio::Recorder& io, const landio::Domain& domain, Model& model,
                         const Catalogue& catalogue) {
  io.set_grid(domain.grid());
  for (const Level level : {Level::topounit, Level::landunit, Level::column, Level::pft}) {
    const Points& points = model.surface.on(level);
    io.add_level(level, {.parent = points.parent,
                         .weight = points.weight,
                         .type = points.type,
                         .active = landio::logicals(points.active)});
  }
  name_types(io);
  io.set_attribute("model", "landio-demo");
  io.set_attribute("natpft_count", plant_types);
  io.set_attribute("bucket_size_mm", Ground::bucket_size);
  const ModelAxes axes = describe_axes(io, model.ground, catalogue);
  describe_constants(io, domain, model, axes, catalogue);
  describe_state(io, model, axes);
  return axes;
}

void describe_fields(landio::Recorder& io, const Model& model, const ModelAxes& axes) {
  const auto& [surface, weather, ground, plants, age] = model;
  io.add_field("TBOT", Level::gridcell, weather.air_temperature,
               {.units = "K", .long_name = "atmospheric air temperature"});
  io.add_field("FSDS", Level::topounit, weather.sunlight,
               {.units = "W/m^2", .long_name = "incident solar radiation"});
  io.add_field("PRECIP", Level::topounit, weather.precipitation,
               {.units = "mm/s", .long_name = "rain and snow"});

  const auto top_layer = std::span(ground.soil_temperature.data(), surface.columns.size());
  io.add_field(
      "TG", Level::column, top_layer,
      {.units = "K", .long_name = "ground temperature", .column_scale = surface.state_scale});
  io.add_field("TG_LAKE", Level::column, top_layer,
               {.units = "K",
                .long_name = "lake surface temperature",
                .default_on = false,
                .landunit_mask = "lake"});
  io.add_field(
      "FSH", Level::column, ground.sensible_heat,
      {.units = "W/m^2", .long_name = "sensible heat", .column_scale = surface.flux_scale});
  io.add_field("TSOI", Level::column, layered(ground.soil_temperature, axes.soil),
               {.units = "K", .long_name = "soil temperature", .landunit_mask = "veg"});
  io.add_field("SNO_T", Level::column, layered(ground.snow_temperature, axes.snow),
               {.units = "K", .long_name = "snow temperature", .layers_present = ground.snl});
  io.add_field("H2OSNO", Level::column, ground.snow, {.units = "mm", .long_name = "snow water"});
  io.add_field("SOILWATER", Level::column, ground.water,
               {.units = "mm", .long_name = "soil water", .landunit_mask = "veg"});
  io.add_field("QRUNOFF", Level::column, ground.runoff, {.units = "mm/s", .long_name = "runoff"});
  io.add_field("TOTSOMC", Level::column, plants.soil_carbon,
               {.units = "gC/m^2", .long_name = "soil organic carbon"});

  io.add_field(
      "TSA", Level::pft, plants.air_temperature,
      {.units = "K", .long_name = "2 m air temperature", .standard_name = "air_temperature"});
  io.add_field("GPP", Level::pft, plants.photosynthesis,
               {.units = "gC/m^2/s", .long_name = "gross primary production"});
  io.add_field("TLAI", Level::pft, plants.leaf_area,
               {.units = "1", .long_name = "leaf area index", .landunit_mask = "veg"});
  io.add_field("HTOP", Level::pft, plants.canopy_height,
               {.units = "m", .long_name = "height of the tallest trees"});
  io.add_field("NCOHORTS", Level::pft, plants.cohort_count,
               {.units = "1", .long_name = "cohorts of trees", .default_on = false});
}

void put_cohorts(landio::Recorder& io, const Plants& plants) {
  std::vector<int> counts;
  std::vector<double> heights;
  std::vector<int> ages;
  for (const std::vector<Cohort>& cohorts : plants.cohorts) {
    counts.push_back(static_cast<int>(cohorts.size()));
    for (const Cohort& cohort : cohorts) {
      heights.push_back(cohort.height);
      ages.push_back(cohort.age);
    }
  }
  io.put_counts("cohort", Level::pft, counts);
  io.put_items("COHORT_HEIGHT", "cohort", heights, {.units = "m"});
  io.put_items("COHORT_AGE", "cohort", ages, {.long_name = "age in steps"});
}

void get_cohorts(landio::Recorder& io, Plants& plants) {
  std::vector<int> counts(plants.cohorts.size());
  if (!io.get_counts("cohort", Level::pft, counts)) return;
  std::vector<double> heights(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
  std::vector<int> ages(heights.size());
  if (!io.get_items("COHORT_HEIGHT", "cohort", heights) ||
      !io.get_items("COHORT_AGE", "cohort", ages)) {
    throw landio::Error(landio::ErrorKind::bad_file,
                        "the restart counts cohorts, but lacks COHORT_HEIGHT or COHORT_AGE");
  }
  std::size_t item = 0;
  for (std::size_t pft = 0; pft < counts.size(); ++pft) {
    plants.cohorts[pft].clear();
    for (int i = 0; i < counts[pft]; ++i, ++item) {
      plants.cohorts[pft].push_back({.height = heights[item], .age = ages[item]});
    }
  }
}

}  // namespace demo
