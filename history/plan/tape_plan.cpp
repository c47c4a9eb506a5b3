#include "history/plan/tape_plan.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/text.hpp"
#include "history/plan/as_defined.hpp"
#include "history/plan/cell_methods.hpp"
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

// Times an area: "gC/m^2/s" gives "gC/s", "kg m-2 s-1" gives "kg s-1", and "mm" gives "mm m2".
std::string units_of_total(const std::string& units) {
  for (const std::string_view per_area : {"/m^2", "/m2", "/m**2", " m-2", " m^-2"}) {
    const std::size_t at = units.find(per_area);
    if (at == std::string::npos || units.find('(') < at) continue;
    const std::string rest = units.substr(at + per_area.size());
    const bool is_divided = rest.starts_with(' ') && per_area.starts_with('/');
    if (rest.empty() || rest.starts_with('/') || (rest.starts_with(' ') && !is_divided)) {
      return units.substr(0, at) + rest;
    }
  }
  if (units.empty()) return "";
  if (units == "1") return "m2";
  return fmt::format("{} m2", units.find('/') != std::string::npos ? "(" + units + ")" : units);
}

FieldInfo as_total(FieldInfo info) {
  info.long_name = "total of " + (info.long_name.empty() ? info.name : info.long_name);
  info.units = units_of_total(info.units);
  info.standard_name.clear();
  return info;
}

// Whether the model has what the tape's keys for types and totals need.
void check_can_compute(const Model& model, const TapeSettings& tape, Findings& findings) {
  const GridMap& grid = model.hierarchy.grid;
  const auto refuse = [&](const std::string& key, const std::string& why) {
    findings.error(place_of(tape.places, key), key + ": " + why);
  };
  if (tape.by_type && model.catalogue.types[*tape.by_type].empty()) {
    refuse("hist_by_type",
           fmt::format("this model's {}s have no type codes, or over {}; choose another level",
                       name_of(*tape.by_type), max_type_codes));
  }
  for (const std::string& name : tape.by_groups) {
    const TypeGroup* group = find_group(model.settings.groups, name);
    if (group == nullptr) continue;  // That has been reported.
    if (const auto error = attempt([&] { check_group(*group, model.catalogue); }))
      refuse("hist_by_type", error->what());
  }
  if (tape.over_cells && !grid.area) {
    refuse("hist_reduce", "the grid has no cell areas; give it some, or remove this key");
  }
  if (const auto fault = fault_of_areas(model); fault && tape.over_cells == OverCells::total) {
    refuse("hist_reduce", *fault + "; give the grid its true areas in km^2, or use mean");
  }
  if (tape.over_cells == OverCells::zonal_mean && !grid.structured) {
    refuse("hist_reduce", "zonal_mean needs a grid of rows; use mean, with hist_region for a band");
  }
}

// A plain map does not, since its values are ELM's and ncremap's.
bool weighs_by_shares(const Product& product, const Term* term, const TapeGrid& tape_grid) {
  const bool is_mean = product.reduction.kind == Reduction::Kind::mean;
  if (product.over_cells) return is_mean && product.over_cells != OverCells::total;
  const bool is_of_types =
      product.space->by_type || (term != nullptr && !term->group_of_area.empty());
  return is_of_types && (is_mean || tape_grid.regridding);
}

// A daily value comes at midnight, and so would fill one bin.
void check_cycle_fields(const TapeFields& tape, const Formulas& formulas, std::size_t host_fields,
                        Findings& findings) {
  std::vector<std::string> daily;
  for (const TapeField& field : tape.fields) {
    if (field.field < host_fields) continue;
    if (formulas.terms[formulas.fields[field.field - host_fields].term].has_daily)
      daily.push_back(field.name);
  }
  if (!tape.settings.diurnal || daily.empty()) return;
  findings.error(place_of(tape.settings.places, "hist_diurnal"),
                 fmt::format("hist_diurnal({0}): a daily value has no daily cycle ({1}); move it "
                             "from hist_fincl{0} to another tape",
                             tape.number, first_few(daily)));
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

TapePlan::TapePlan(const Model& its_model, const TapeFields& chosen, TapeCells covered,
                   std::shared_ptr<const Formulas> its_formulas)
    : model(its_model),
      name{chosen.number, chosen.suffix},
      settings(chosen.settings),
      tape_grid(std::move(covered), model.hierarchy, model.settings, settings),
      formulas(std::move(its_formulas)),
      map(map_space(model, tape_grid)) {
  if (settings.over_cells) reduced_ = reduced_space(tape_grid, *settings.over_cells);
  shown.push_back(settings.over_cells ? &reduced_ : &map);
  if (settings.by_type) by_type_ = type_space(model, map, *settings.by_type);
  if (!settings.by_groups.empty()) by_type_ = group_space(model, map, settings.by_groups);
  if (by_type_.by_type) {
    if (settings.over_cells) by_type_.in_history = {};
    shown.push_back(&by_type_);
  }
  const auto instants = std::ranges::count(chosen.fields, Reduction::Kind::instant,
                                           [](const TapeField& f) { return f.reduction.kind; });
  const bool all_instant = instants == std::ssize(chosen.fields);
  has_instant_time = instants > 0 && !all_instant && name.suffix == 0 &&
                     !(settings.conventions.stamps_the_end && settings.stamp_at_end);
  stamps_the_end =
      settings.stamp_at_end || (name.suffix != 0 ? name.suffix == instant_suffix : all_instant);
  for (const TapeField& field : chosen.fields) add_field(field, settings.over_cells);
  if (by_type_.by_type) add_type_fraction(*by_type_.by_type);
  if (!settings.gridded && !settings.conventions.last_weights)
    add_weights(chosen, {all_instant ? Reduction::Kind::instant : Reduction::Kind::mean});
  for (std::size_t c = 0; c < model.catalogue.constants.size(); ++c)
    add_constant(c, chosen.is_first_part);
  derivations = derivations_of(products, *formulas);
}

Product TapePlan::product_of(const FieldInfo& field, std::size_t source, Level level, bool on_map) {
  if (!vectors_.contains(level)) {
    vectors_[level] = level == Level::global ? Space{} : level_space(model, tape_grid, level);
  }
  Product product{
      {field.name, tape_grid.precision, field.axes, described(field.long_name, field.units)},
      on_map ? &map : &vectors_.at(level),
      {},
      field,
      source,
      level,
      {Reduction::Kind::instant}};
  if (settings.conventions.has_cf_extras && field.long_name.empty())
    product.variable.attributes.set_text("long_name", field.name);
  product.variable.attributes.set_text("standard_name", field.standard_name);
  product.sampled = &vectors_.at(level);
  for (const auto& its_axis : field.axes) product.axes.push_back({its_axis, axis(its_axis).size});
  return product;
}

// A field that is coarser than the types stays a plain map.
void TapePlan::lay_out(Product& product, Level finest, std::optional<OverCells> over_cells) {
  const bool has_types = by_type_.by_type && finest >= *by_type_.by_type;
  if (has_types) product.space = product.sampled = &by_type_;
  if (!over_cells) return;
  product.over_cells = over_cells;
  product.space = &reduced_;
  const auto add_axis = [&](const Dimension& dimension) {
    product.axes.push_back(dimension);
    product.variable.dimensions.push_back(dimension.name);
  };
  if (has_types) add_axis(by_type_.in_checkpoint.dimensions.front());
  if (over_cells == OverCells::zonal_mean) add_axis({"lat", std::ssize(tape_grid.lat_axis)});
}

Product& TapePlan::add_field(const TapeField& field, std::optional<OverCells> over_cells) {
  const Reduction& reduction = field.reduction;
  const auto& hosts = model.catalogue.fields;
  const Formulas::Field* defined =
      field.field < hosts.size() ? nullptr : &formulas->fields[field.field - hosts.size()];
  const FieldInfo& info = defined != nullptr ? defined->info : hosts[field.field];
  Product& product = products.emplace_back(
      product_of(as_reduced(over_cells == OverCells::total ? as_total(info) : info, reduction),
                 field.field, field.level, field.gridded));
  const Term* term = defined != nullptr ? &formulas->terms[defined->term] : nullptr;
  if (defined != nullptr) {
    product.term = defined->term;
    product.variable.attributes.set_text("landio_expression", defined->expression);
  }
  lay_out(product, term != nullptr ? term->finest : info.level, over_cells);
  product.reduction = reduction;
  product.keepbits = field.keepbits;
  const bool is_weight = defined == nullptr && info.only_by_name;
  product.keeps_shares = !is_weight && weighs_by_shares(product, term, tape_grid);
  Variable& variable = product.variable = with_fill_value(std::move(product.variable));
  variable.name = field.name;
  variable.dimensions.insert(variable.dimensions.begin(), "time");
  Attributes& attributes = variable.attributes;
  attributes.set_text("cell_methods", cell_methods_of(*this, product));
  if (settings.diurnal) {
    product.bins = timetable.bins();
    product.axes.insert(product.axes.begin(), {hour_axis, product.bins});
    variable.dimensions.insert(variable.dimensions.begin() + 1, hour_axis);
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
  if (defined != nullptr)
    describe_as_defined(*this, model.settings.definitions[field.field - hosts.size()], product);
  return product;
}

// On a tape of totals it is still a share, of the land.
void TapePlan::add_type_fraction(Level level) {
  const TapeField shares{fraction_name(settings), weight_field_of(model.catalogue, level), {}};
  if (std::ranges::count(settings.exclude, shares.name, &FieldRequest::name) > 0) return;
  const auto over_cells =
      settings.over_cells == OverCells::total ? OverCells::mean : settings.over_cells;
  const std::string type = settings.by_type ? fmt::format("{} type", format_word(level)) : "group";
  add_field(shares, over_cells)
      .variable.attributes.set_text("long_name", "share of the land that each " + type + " has");
}

// The `*1d_*` variables hold only those of a file's first record.
void TapePlan::add_weights(const TapeFields& chosen, Reduction reduction) {
  for (const Level level : std::span(subgrid_levels).subspan(1)) {
    const std::size_t source = weight_field_of(model.catalogue, level);
    if (source == model.catalogue.fields.size()) continue;
    const std::string& weight = model.catalogue.fields[source].name;
    if (std::ranges::count(chosen.fields, level, &TapeField::level) == 0 ||
        std::ranges::count(chosen.fields, weight, &TapeField::name) > 0) {
      continue;
    }
    add_field({weight, source, reduction, level, false}, std::nullopt);
    ++unasked_weights_;
  }
}

// On a vector tape, the large constants that are written once stay on their level.
void TapePlan::add_constant(std::size_t source, bool is_first_part) {
  const FieldInfo& field = model.catalogue.constants[source];
  const bool is_large = field.level != Level::global && field.level != Level::gridcell;
  const Conventions& conventions = settings.conventions;
  const bool stays = is_large && field.axes.empty() && conventions.flat_constants_stay;
  const bool once = is_large && !stays && conventions.large_constants_once;
  if ((once && (name.number != 1 || !is_first_part)) || (stays && settings.gridded)) return;
  if (settings.over_cells && field.level != Level::global) return;
  if (tape_grid.regridding && !suits_target_grid(field)) return;
  // Each file of a split tape would repeat them, so it keeps only what weighs its cells.
  if (settings.split && (is_large || (field.name != "area" && field.name != "landfrac"))) return;
  const Level level =
      is_large && (!(once || stays) || settings.gridded) ? Level::gridcell : field.level;
  Product& product =
      constants.emplace_back(product_of(field, source, level, level == Level::gridcell));
  product.is_in_first_file_only = once;
  if (stays || (level == field.level && !is_real(field.type))) product.variable.type = field.type;
  if (level != Level::global) product.variable = with_fill_value(std::move(product.variable));
  place(product);
}

LocalIndex TapePlan::cell_of(const Product& product, LocalIndex point) const {
  const LocalIndex member = selection()[product.level]->members[point / product.sampled->types];
  return model.hierarchy.levels[product.level]->cell[member];
}

const AxisInfo& TapePlan::axis(const std::string& axis_name) const {
  return formulas->axis(model.catalogue, axis_name);
}

std::vector<std::string> TapePlan::files_at(std::int64_t nstep) const {
  const CaseFiles names(model.settings);
  const Date date = date_at(clock, nstep);
  std::vector<std::string> paths(series());
  for (std::size_t s = 0; s < paths.size(); ++s) {
    paths[s] = names.history(name, settings, date, settings.split ? products[s].variable.name : "");
  }
  return paths;
}

const TapePlan* find_tape(const TapePlans& plans, TapeName name) {
  const auto found = std::ranges::find(plans, name, &TapePlan::name);
  return found != plans.end() ? &*found : nullptr;
}

TapePlans plan_tapes(const Model& model,
                     const std::function<TapeCells(const TapeSettings&)>& find_cells,
                     Findings& findings) {
  TapePlans plans;
  const auto formulas =
      std::make_shared<const Formulas>(compile_formulas(model.settings, model.catalogue, findings));
  Catalogue offered = model.catalogue;
  for (const Formulas::Field& field : formulas->fields) offered.fields.push_back(field.info);
  for (const TapeFields& chosen :
       resolve_tapes(model.settings, offered, model.clock.dt, findings)) {
    const TapeSettings& tape = chosen.settings;
    check_can_compute(model, tape, findings);
    check_cycle_fields(chosen, *formulas, model.catalogue.fields.size(), findings);
    TapeCells covered;
    if (const auto error = attempt([&] { covered = find_cells(tape); })) {
      findings.error(place_of(tape.places, cells_key(tape)), error->what());
    }
    if (!findings.errors().empty()) continue;
    findings.check("", [&] { plans.emplace_back(model, chosen, std::move(covered), formulas); });
  }
  return plans;
}

}  // namespace landio
