#include "history/files/tape_layout.hpp"

#include "core/errors.hpp"
#include "history/files/tape_coordinates.hpp"
#include "history/files/time_axis.hpp"
#include "model/subgrid_variables.hpp"

namespace landio {
namespace {

using Names = std::vector<std::string>;

constexpr const char* quantization_variable = "quantization_info";

Variable field_variable(std::string name, const FieldInfo& info, ValueType type,
                        const Names& points) {
  Variable variable{std::move(name), type, info.axes, described(info.long_name, info.units)};
  variable.dimensions.insert(variable.dimensions.end(), points.begin(), points.end());
  variable.attributes.set_text("standard_name", info.standard_name);
  return with_fill_value(std::move(variable));
}

// A deviation is not the quantity itself, though it has its units and may have its name.
FieldInfo as_reduced(FieldInfo info, const Reduction& reduction) {
  if (reduction.kind != Reduction::Kind::deviation) return info;
  info.long_name = "standard deviation of " + (info.long_name.empty() ? info.name : info.long_name);
  info.standard_name.clear();
  return info;
}

Naming naming_of(const TapeLayout& layout) {
  return {Naming::File::history, layout.model.settings.elm_conventions};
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
  const ValueType type = stays_integer ? info.type : layout.precision();
  if (level == Level::global) return add_global_constant(dataset, info, type, sums);
  if (level != Level::gridcell) {
    return dataset.add(field_variable(info.name, info, type, {std::string(name_of(level))}),
                       layout.selection()[level]->where, finishing(sums, type));
  }
  Variable variable = field_variable(info.name, info, type, map_dimensions(layout.footprint));
  if (info.level >= Level::landunit)
    variable.attributes.set_text("landunit_mask", info.landunit_mask);
  add_on_map(dataset, layout, std::move(variable), finishing(sums, type));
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
    Sums& added =
        sums.emplace_back(Reduction::Kind::instant, points, planes_of(model.catalogue, constant));
    if (constant.type == ValueType::int64) added.integers.resize(added.value.size());
  }
  return sums;
}

LastSamples TapeLayout::new_last_samples() const {
  LastSamples samples(spec.fields.size());
  for (std::size_t f = 0; f < samples.size(); ++f) {
    const TapeField& field = spec.fields[f];
    if (field.reduction.kind != Reduction::Kind::local_time) continue;
    samples[f].assign(
        selection()[field.level]->members.size() * planes_of(model.catalogue, info(field)),
        missing);
  }
  return samples;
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
  add_axes(dataset, layout);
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
    const FieldInfo info = as_reduced(layout.info(field), field.reduction);
    Variable variable = field_variable(field.name, info, layout.precision(),
                                       field.gridded ? map_dimensions(layout.footprint)
                                                     : Names{std::string(name_of(field.level))});
    variable.dimensions.insert(variable.dimensions.begin(), "time");
    Attributes& attributes = variable.attributes;
    attributes.set_text("cell_methods", cell_methods_of(field.reduction));
    if (field.level == Level::gridcell && info.level >= Level::landunit) {
      attributes.set_text("landunit_mask", info.landunit_mask);
    }
    if (field.gridded) refer_to_map(variable, layout);
    if (instant_axis && field.reduction.kind == Reduction::Kind::instant) {
      attributes.set_text("ancillary_variables", "time_instant");
    }
    if (field.reduction.kind == Reduction::Kind::local_time) {
      attributes.set({"local_solar_hour", field.reduction.local_second / 3600.0});
    }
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
