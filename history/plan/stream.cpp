#include "history/plan/stream.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "model/case_files.hpp"

namespace landio {
namespace {

// A deviation is not the quantity itself, though it has its units and may have its name.
FieldInfo as_reduced(FieldInfo info, const Reduction& reduction) {
  if (reduction.kind != Reduction::Kind::deviation) return info;
  info.long_name = "standard deviation of " + (info.long_name.empty() ? info.name : info.long_name);
  info.standard_name.clear();
  return info;
}

// Ends the making of a variable that has its own attributes.
void place(Product& product) {
  const FieldInfo& field = product.field;
  if (product.level == Level::gridcell && field.level >= Level::landunit) {
    product.variable.attributes.set_text("landunit_mask", field.landunit_mask);
  }
  product.variable = placed_in(*product.space, std::move(product.variable));
}

}  // namespace

Stream::Stream(const Model& its_model, const TapeSpec& spec, Coverage coverage)
    : model(its_model),
      number(spec.number),
      settings(spec.settings),
      footprint(std::move(coverage), model.hierarchy, model.settings, settings),
      map(map_space(model, footprint)) {
  const auto instants = std::ranges::count(spec.fields, Reduction::Kind::instant,
                                           [](const TapeField& f) { return f.reduction.kind; });
  const bool all_instant = instants == std::ssize(spec.fields);
  const Settings& run = model.settings;
  has_instant_time = instants > 0 && !all_instant && !(run.elm_conventions && run.stamp_at_end);
  stamps_the_end = run.stamp_at_end || all_instant;
  for (const TapeField& field : spec.fields) add_field(field);
  for (std::size_t c = 0; c < model.catalogue.constants.size(); ++c) add_constant(c);
}

Product Stream::product_of(const FieldInfo& field, std::size_t source, Level level, bool on_map) {
  if (!on_map && !vectors_.contains(level)) {
    vectors_[level] = level == Level::global ? Space{} : level_space(model, footprint, level);
  }
  Product product{
      {field.name, footprint.precision, field.axes, described(field.long_name, field.units)},
      on_map ? &map : &vectors_.at(level),
      {},
      field,
      source,
      level,
      {Reduction::Kind::instant}};
  product.variable.attributes.set_text("standard_name", field.standard_name);
  for (const auto& axis : field.axes)
    product.axes.push_back({axis, axis_size(model.catalogue, axis)});
  return product;
}

void Stream::add_field(const TapeField& field) {
  const Reduction& reduction = field.reduction;
  Product& product =
      products.emplace_back(product_of(as_reduced(model.catalogue.fields[field.field], reduction),
                                       field.field, field.level, field.gridded));
  product.reduction = reduction;
  product.keepbits = field.keepbits;
  Variable& variable = product.variable = with_fill_value(std::move(product.variable));
  variable.name = field.name;
  variable.dimensions.insert(variable.dimensions.begin(), "time");
  Attributes& attributes = variable.attributes;
  attributes.set_text("cell_methods", cell_methods_of(reduction));
  if (settings.diurnal) {
    product.bins = timetable.bins();
    product.axes.insert(product.axes.begin(), {hour_axis, product.bins});
    variable.dimensions.insert(variable.dimensions.begin() + 1, hour_axis);
    attributes.set_text("cell_methods", cycle_methods_of(reduction));
  }
  place(product);
  if (has_instant_time && reduction.kind == Reduction::Kind::instant) {
    attributes.set_text("ancillary_variables", "time_instant");
  }
  if (reduction.kind == Reduction::Kind::local_time) {
    attributes.set({"local_solar_hour", reduction.local_second / 3600.0});
  }
  if (product.keepbits) {
    attributes.set_text("quantization", quantization_variable);
    attributes.set({"quantization_nsb", *product.keepbits});
  }
}

// ELM writes its large constants once, and on a vector tape leaves them on their level.
void Stream::add_constant(std::size_t source) {
  const FieldInfo& field = model.catalogue.constants[source];
  const bool is_large = field.level != Level::global && field.level != Level::gridcell;
  const bool once = is_large && model.settings.elm_conventions;
  if (once && number != 1) return;
  const Level level = is_large && (!once || settings.gridded) ? Level::gridcell : field.level;
  Product& product =
      constants.emplace_back(product_of(field, source, level, level == Level::gridcell));
  product.is_in_first_file_only = once;
  if (level == field.level && !is_real(field.type)) product.variable.type = field.type;
  if (level != Level::global) product.variable = with_fill_value(std::move(product.variable));
  place(product);
}

LocalIndex Stream::cell_of(const Product& product, LocalIndex point) const {
  return model.hierarchy.levels[product.level]->cell[selection()[product.level]->members[point]];
}

std::string Stream::file_at(std::int64_t nstep) const {
  return CaseFiles(model.settings).history(number, settings, date_at(model.clock, nstep));
}

Plan compile_plan(const Model& model,
                  const std::function<Coverage(const TapeSettings&)>& find_cells,
                  Findings& findings) {
  Plan plan;
  for (const TapeSpec& spec :
       resolve_tapes(model.settings, model.catalogue, model.clock.dt, findings)) {
    const TapeSettings& tape = spec.settings;
    Coverage coverage;
    if (const auto error = attempt([&] { coverage = find_cells(tape); })) {
      findings.error(place_of(tape.places, tape.region ? "hist_region" : "hist_sites"),
                     error->what());
    }
    plan.emplace_back(model, spec, std::move(coverage));
  }
  return plan;
}

void check_dates(const Plan& plan, Findings& findings) {
  for (const Stream& stream : plan) {
    const std::string where = place_of(stream.settings.places, "hist_dates");
    const Calendar calendar = stream.model.clock.calendar;
    for (const auto& date : {stream.settings.dates.from, stream.settings.dates.to}) {
      if (!date || is_valid(calendar, *date)) continue;
      findings.error(where,
                     fmt::format("hist_dates({}): the {} calendar has no {}; give another day",
                                 stream.number, name_of(calendar), to_text(*date)));
    }
    if (stream.timetable.covers(stream.timetable.origin() + 1)) continue;
    findings.warn(where,
                  fmt::format("hist_dates({}): no whole interval of this case lies in {}, so "
                              "the tape stays empty",
                              stream.number, format_word(stream.settings.dates)));
  }
}

}  // namespace landio
