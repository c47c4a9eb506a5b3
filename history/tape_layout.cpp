#include "history/tape_layout.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "history/time_axis.hpp"
#include "restart/subgrid_variables.hpp"

namespace landio {
namespace {

using Names = std::vector<std::string>;

constexpr const char* quantization_variable = "quantization_info";

Names map_dimensions(const Footprint& footprint) {
  if (footprint.shape == Footprint::Shape::lat_lon) return {"lat", "lon"};
  return {footprint.shape == Footprint::Shape::sites ? "site" : "lndgrid"};
}

// What CF needs to find a variable's place, where dimensions alone do not tell.
std::string map_coordinates(const Footprint& footprint) {
  if (footprint.shape == Footprint::Shape::lat_lon) return "";
  return footprint.shape == Footprint::Shape::sites ? "lat lon site_name" : "lat lon";
}

Variable field_variable(std::string name, const FieldInfo& info, ValueType type,
                        const Names& points) {
  Variable variable{std::move(name), type, info.axes, described(info.long_name, info.units)};
  variable.dimensions.insert(variable.dimensions.end(), points.begin(), points.end());
  variable.attributes.set_text("standard_name", info.standard_name);
  return with_fill_value(std::move(variable));
}

Naming naming_of(const TapeLayout& layout) {
  return {Naming::File::history, layout.model.settings.elm_conventions};
}

void add_axis_values(Dataset& dataset, const TapeLayout& layout, const std::string& name,
                     const std::vector<double>& values, Attributes attributes) {
  dataset.schema.define(Dimension{name, std::ssize(values)});
  dataset.add_reals({name, layout.coordinate_type(), {name}, std::move(attributes)}, values);
}

void add_on_map(Dataset& dataset, const TapeLayout& layout, Variable variable, PlaneCopy copy) {
  const bool zero_over_ocean = layout.model.settings.elm_conventions && !is_real(variable.type);
  dataset.add(std::move(variable), layout.footprint.map, std::move(copy));
  dataset.bindings.back().zero_holes = zero_over_ocean;
}

void add_global_constant(Dataset& dataset, const FieldInfo& info, ValueType type,
                         const Sums& sums) {
  const PlaneCopy copy = finishing(sums, type);
  const LocalIndex only_point = 0;
  std::string bytes(sums.value.size() * size_of(type), '\0');
  for (std::int64_t plane = 0; plane < std::ssize(sums.value); ++plane) {
    copy(plane, {{&only_point, 1}}, &bytes[plane * size_of(type)]);
  }
  Variable variable{info.name, type, info.axes, described(info.long_name, info.units)};
  variable.attributes.set_text("standard_name", info.standard_name);
  dataset.add_whole(std::move(variable), std::move(bytes));
}

void add_constant(Dataset& dataset, const TapeLayout& layout, const FieldInfo& info, Level level,
                  const Sums& sums) {
  const bool stays_integer = level == info.level && !is_real(info.type);
  const ValueType type = stays_integer ? stored_type(info.type) : layout.precision();
  if (level == Level::global) return add_global_constant(dataset, info, type, sums);
  if (level != Level::gridcell) {
    return dataset.add(field_variable(info.name, info, type, {std::string(name_of(level))}),
                       layout.selection()[level]->where, finishing(sums, type));
  }
  Variable variable = field_variable(info.name, info, type, map_dimensions(layout.footprint));
  variable.attributes.set_text("coordinates", map_coordinates(layout.footprint));
  if (info.level >= Level::landunit)
    variable.attributes.set_text("landunit_mask", info.landunit_mask);
  add_on_map(dataset, layout, std::move(variable), finishing(sums, type));
}

Attributes coordinate_attributes(std::string_view name, std::string_view units) {
  Attributes attributes = described(fmt::format("coordinate {}", name), units);
  attributes.set_text("standard_name", name);
  return attributes;
}

void add_site_list(Dataset& dataset, const Footprint& footprint) {
  Names names;
  std::vector<double> lat;
  std::vector<double> lon;
  std::int64_t longest = 1;
  for (const Site& site : footprint.sites) {
    names.push_back(site.name);
    lat.push_back(site.lat);
    lon.push_back(site.lon);
    longest = std::max(longest, std::ssize(site.name));
  }
  dataset.add_texts(
      {"site_name",
       ValueType::text,
       {"site", "site_name_length"},
       {{"long_name", "site name"}, {"cf_role", "timeseries_id"}, {"_Encoding", "utf-8"}}},
      names, longest);
  const auto add = [&](const char* name, const std::vector<double>& values, Attributes attributes) {
    dataset.add_whole({name, ValueType::float64, {"site"}, std::move(attributes)},
                      bytes_of(values.data(), values.size()));
  };
  add("site_lat", lat, described("latitude of the site itself", "degrees"));
  add("site_lon", lon, described("longitude of the site itself", "degrees"));
  add("site_distance", footprint.distances_km,
      described("distance from the site to the centre of its cell", "km"));
}

void add_map(Dataset& dataset, const TapeLayout& layout) {
  const Footprint& footprint = layout.footprint;
  const GridMap& grid = layout.model.hierarchy.grid;
  const Names dimensions = map_dimensions(footprint);
  const auto add = [&](const char* name, ValueType type, Attributes attributes, PlaneCopy copy) {
    if (dataset.schema.find_variable(name) != nullptr) return;  // The host's constant stays.
    add_on_map(dataset, layout, with_fill_value({name, type, dimensions, std::move(attributes)}),
               std::move(copy));
  };
  const auto add_of_cells = [&](const char* name, ValueType type, Attributes attributes,
                                const std::vector<double>& values) {
    const auto value = [&cells = layout.selection()[Level::gridcell]->members,
                        &values](LocalIndex m) { return values[cells[m]]; };
    add(name, type, std::move(attributes),
        type == ValueType::float64 ? computed<double>(value) : computed<float>(value));
  };

  const Attributes lon = coordinate_attributes("longitude", "degrees_east");
  const Attributes lat = coordinate_attributes("latitude", "degrees_north");
  if (footprint.shape == Footprint::Shape::lat_lon) {
    add_axis_values(dataset, layout, "lon", footprint.lon_axis, lon);
    add_axis_values(dataset, layout, "lat", footprint.lat_axis, lat);
  } else {
    add_of_cells("lon", layout.coordinate_type(), lon, grid.lon);
    add_of_cells("lat", layout.coordinate_type(), lat, grid.lat);
  }
  if (footprint.shape == Footprint::Shape::sites) add_site_list(dataset, footprint);
  if (grid.area) {
    add_of_cells("area", layout.precision(), described("grid cell areas", "km^2"), *grid.area);
  }
  add("landmask", ValueType::int32, described("land/ocean mask (1 on land)"),
      computed<std::int32_t>([](LocalIndex) { return 1; }));
}

void define_map(Schema& schema, const Footprint& footprint) {
  if (footprint.shape == Footprint::Shape::lat_lon) {
    schema.define(Dimension{"lon", std::ssize(footprint.lon_axis)});
    schema.define(Dimension{"lat", std::ssize(footprint.lat_axis)});
  } else {
    schema.define(Dimension{map_dimensions(footprint).front(), footprint.map->size});
  }
}

// CTSM's spelling: "month_1", "hour_3".
std::string frequency_name(const Period& period, std::chrono::seconds dt) {
  const std::string text = to_text(in_seconds_or_months(period, dt));
  std::string unit = text.substr(text.find(' ') + 1);
  if (unit.ends_with('s')) unit.pop_back();
  return unit + "_" + text.substr(0, text.find(' '));
}

void add_global_attributes(Attributes& attributes, const TapeLayout& layout,
                           std::int64_t wall_clock) {
  const auto unless_given = [&](const std::string& name, const std::string& text) {
    if (attributes.find(name) == nullptr) attributes.set_text(name, text);
  };
  const TapeSettings& settings = layout.spec.settings;
  // CF has quantization from version 1.12.
  unless_given("Conventions", settings.keepbits ? "CF-1.12" : "CF-1.7");
  unless_given("history", "created on " + wall_clock_text(wall_clock, "%m/%d/%y %H:%M:%S"));
  unless_given("time_period_freq", frequency_name(settings.period, layout.model.clock.dt));
  if (layout.footprint.shape == Footprint::Shape::sites && settings.gridded) {
    attributes.set_text("featureType", "timeSeries");
  }
}

}  // namespace

TapeSums TapeLayout::new_sums() const {
  TapeSums sums;
  sums.reserve(spec.fields.size());
  for (const TapeField& field : spec.fields) {
    sums.emplace_back(field.reduction.kind, std::ssize(selection()[field.level]->members),
                      planes_of(model.catalogue, info(field)));
  }
  return sums;
}

// ELM writes its large constants once, and on a vector tape leaves them on their level.
std::optional<Level> TapeLayout::level_of_constant(const FieldInfo& info, bool first) const {
  if (info.level == Level::global || info.level == Level::gridcell) return info.level;
  if (!model.settings.elm_conventions) return Level::gridcell;
  if (spec.number != 1 || !first) return std::nullopt;
  return spec.settings.gridded ? Level::gridcell : info.level;
}

bool TapeLayout::records_step_zero() const {
  return model.settings.elm_conventions && spec.settings.period.unit != Period::Unit::months;
}

TapeSums TapeLayout::new_constants() const {
  TapeSums sums;
  sums.reserve(model.catalogue.constants.size());
  for (const FieldInfo& constant : model.catalogue.constants) {
    std::int64_t points = 0;
    if (const auto level = level_of_constant(constant, true)) {
      points = level == Level::global ? 1 : std::ssize(selection()[*level]->members);
    }
    sums.emplace_back(Reduction::Kind::instant, points, planes_of(model.catalogue, constant));
  }
  return sums;
}

void add_tape_weights(Dataset& dataset, const TapeLayout& layout, const Weights& weights) {
  add_subgrid_weights(dataset, layout.model.hierarchy, layout.selection(), weights,
                      naming_of(layout));
}

Dataset start_tape_dataset(const TapeLayout& layout) {
  Dataset dataset = start_dataset(layout.model, layout.selection(), "Land model history");
  define_map(dataset.schema, layout.footprint);
  return dataset;
}

Dataset describe_fixed_part(const TapeLayout& layout, const TapeSums& constants,
                            const Weights* weights, std::int64_t wall_clock, bool first_file) {
  const Model& model = layout.model;
  Dataset dataset = start_tape_dataset(layout);
  add_global_attributes(dataset.schema.attributes(), layout, wall_clock);
  for (const AxisInfo& axis : model.catalogue.axes) {
    if (axis.coordinates.empty()) continue;
    add_axis_values(dataset, layout, axis.name, axis.coordinates,
                    described(axis.long_name, axis.units));
  }
  for (std::size_t c = 0; c < constants.size(); ++c) {
    const FieldInfo& info = model.catalogue.constants[c];
    if (const auto level = layout.level_of_constant(info, first_file)) {
      add_constant(dataset, layout, info, *level, constants[c]);
    }
  }
  add_map(dataset, layout);
  if (!layout.spec.settings.gridded) {
    add_subgrid_structure(dataset, model.hierarchy, layout.selection(), naming_of(layout));
    add_tape_weights(dataset, layout, *weights);
  }
  if (layout.spec.settings.keepbits) {
    dataset.add_scalar(
        quantization_variable, '\0',
        {{"algorithm", "bitround"}, {"implementation", "landio version " LANDIO_VERSION}});
  }
  return dataset;
}

void add_record(Dataset& dataset, const TapeLayout& layout, const TapeSums& sums, Interval interval,
                std::int64_t wall_clock,
                const std::function<void(std::size_t, LocalIndex)>& on_nonfinite) {
  const TapeSettings& settings = layout.spec.settings;
  add_times(dataset, layout, interval, wall_clock);
  const bool instant_axis = needs_instant_axis(layout);
  for (std::size_t f = 0; f < sums.size(); ++f) {
    const TapeField& field = layout.spec.fields[f];
    const FieldInfo& info = layout.info(field);
    Variable variable = field_variable(field.name, info, layout.precision(),
                                       field.gridded ? map_dimensions(layout.footprint)
                                                     : Names{std::string(name_of(field.level))});
    variable.dimensions.insert(variable.dimensions.begin(), "time");
    Attributes& attributes = variable.attributes;
    attributes.set_text("cell_methods", cell_methods_of(field.reduction));
    if (field.level == Level::gridcell && info.level >= Level::landunit) {
      attributes.set_text("landunit_mask", info.landunit_mask);
    }
    std::string coordinates = field.gridded ? map_coordinates(layout.footprint) : "";
    if (instant_axis && field.reduction.kind == Reduction::Kind::instant) {
      coordinates += coordinates.empty() ? "time_instant" : " time_instant";
    }
    attributes.set_text("coordinates", coordinates);
    if (settings.keepbits) {
      attributes.set_text("quantization", quantization_variable);
      attributes.set({"quantization_nsb", *settings.keepbits});
    }
    dataset.add(std::move(variable),
                field.gridded ? layout.footprint.map : layout.selection()[field.level]->where,
                finishing(sums[f], layout.precision(), settings.keepbits,
                          [on_nonfinite, f](LocalIndex member) {
                            if (on_nonfinite) on_nonfinite(f, member);
                          }));
  }
}

}  // namespace landio
