#include "history/files/headers.hpp"

#include <algorithm>
#include <set>

#include "config/text/characters.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "history/files/frame.hpp"
#include "history/files/time_axis.hpp"
#include "model/given_attributes.hpp"
#include "model/tape_files.hpp"

namespace landio {
namespace {

// CTSM's spelling: "month_1", "hour_3".
std::string frequency_name(const Period& period, std::chrono::seconds dt) {
  const std::string text = length_word(in_seconds_or_months(period, dt));
  std::string unit = text.substr(text.find(' ') + 1);
  if (unit.ends_with('s')) unit.pop_back();
  return unit + "_" + text.substr(0, text.find(' '));
}

// A profile needs a vertical coordinate. Beside it, a flat field is one of each whole profile.
void set_feature_type(Attributes& attributes, const TapePlan& plan, std::size_t series) {
  if (plan.tape_grid.shape != TapeGrid::Shape::sites || !plan.settings.gridded) return;
  const auto is_profile = [&](const Product& product) {
    return std::ranges::any_of(product.field.axes, [&](const std::string& name) {
      return !plan.axis(name).positive.empty();
    });
  };
  const auto fields = plan.settings.split ? plan.fields().subspan(series, 1) : plan.fields();
  attributes.set_text("featureType",
                      std::ranges::any_of(fields, is_profile) ? "timeSeriesProfile" : "timeSeries");
}

// Without randomness, the attributes still tell one experiment's files from another's.
std::string uuid_of(const Attributes& attributes, const std::string& name,
                    const Occasion& occasion) {
  std::string all =
      fmt::format("{} {} {} {}", occasion.random[0], occasion.random[1], occasion.wall_clock, name);
  for (const Attribute& attribute : attributes) all += attribute.name + '=' + attribute.bytes;
  const std::uint64_t high = hash_of(all + 'h');
  const std::uint64_t low = hash_of(all + 'l');
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, high >> 16 & 0xffff,
                     high & 0xfff, 0x8000 | low >> 50, low & 0xffff'ffff'ffff);
}

Schema part_of(const Schema& all, std::span<const int> ids) {
  Schema part;
  for (const int id : ids) {
    Variable variable = all.variables()[id];
    variable.name = stored_name(variable.name);
    for (std::string& name : variable.dimensions) {
      Dimension dimension = *all.find_dimension(name);
      dimension.name = name = stored_name(name);
      part.define(dimension);
    }
    part.define(std::move(variable));
  }
  return part;
}

// CF asks for a list of the cell measures that other files hold.
std::string external_variables(const TapePlan& plan, std::span<const Product> products) {
  std::set<std::string> names;
  for (const Product& product : products) {
    const std::string measures = product.variable.attributes.text("cell_measures");
    if (measures == product.space->attributes.text("cell_measures")) continue;
    auto words = stream_of(measures);
    for (std::string word; words >> word;) {
      const auto is_it = [&](const Product& other) { return other.variable.name == word; };
      if (!word.ends_with(':') && word != "area" && std::ranges::none_of(plan.constants, is_it) &&
          std::ranges::none_of(products, is_it))
        names.insert(word);
    }
  }
  return joined({names.begin(), names.end()}, " ");
}

}  // namespace

void add_global_attributes(Attributes& attributes, const TapePlan& plan, std::int64_t wall_clock) {
  const auto unless_given = [&](const std::string& name, const std::string& text) {
    if (attributes.find(name) == nullptr) attributes.set_text(name, text);
  };
  const TapeSettings& settings = plan.settings;
  // CF has quantization from version 1.12.
  unless_given("Conventions", settings.keepbits.empty() ? "CF-1.7" : "CF-1.12");
  unless_given("history", "created on " + wall_clock_text(wall_clock, "%m/%d/%y %H:%M:%S"));
  unless_given("time_period_freq", frequency_name(settings.period, plan.model.clock.dt));
  if (settings.split) attributes.set_text(split_attribute, "one field a file");
}

Attributes attributes_of_file(Attributes shared, const TapePlan& plan, std::size_t series,
                              const std::string& path, const Occasion& occasion) {
  const TapeSettings& settings = plan.settings;
  set_feature_type(shared, plan, series);
  if (!settings.file_name.empty()) shared.set_text(own_name_attribute, base_name(path));
  const auto fields = settings.split ? plan.fields().subspan(series, 1) : plan.fields();
  shared.set_text("external_variables", external_variables(plan, fields));
  const auto is_by_group = [](const Product& field) {
    return !field.sampled->groups.empty() &&
           std::ranges::count(field.variable.dimensions, "group") > 0;
  };
  // For xarray. CDO would warn if the fields named it.
  if (std::ranges::any_of(fields, is_by_group)) list_as_coordinate(shared, "group_name");
  if (settings.attributes.empty()) return shared;
  set_given(shared, settings.attributes);
  const std::array<std::pair<std::string_view, std::string>, 3> values{
      {{"{field}", settings.split ? plan.products[series].variable.name : ""},
       {"{uuid}", uuid_of(shared, base_name(path), occasion)},
       {"{created}", wall_clock_text(occasion.wall_clock, "%Y-%m-%dT%H:%M:%SZ")}}};
  for (const GivenAttribute& given : settings.attributes) {
    if (given.text.find('{') == std::string::npos) continue;
    std::string text = given.text;
    for (const auto& [braces, value] : values) text = replaced(text, braces, value);
    shared.set({given.name, text});
  }
  return shared;
}

Schema header_of(const TapePlan& plan, bool first_file, Interval first_record) {
  Frame frame{.interval = first_record, .first_file = first_file};
  if (!plan.settings.gridded) frame.weights.emplace(plan.model.hierarchy);
  return describe_frame(plan, frame, 0, {}).schema;
}

std::vector<Schema> headers_of(const TapePlan& plan, bool first_file, Interval first_record) {
  const Schema all = header_of(plan, first_file, first_record);
  std::vector<Schema> headers;
  if (plan.settings.split) {
    for (const auto& ids : variables_by_series(plan, all)) headers.push_back(part_of(all, ids));
  } else {
    headers = {all};
  }
  const std::vector<std::string> paths = plan.files_at(0);
  for (std::size_t s = 0; s < headers.size(); ++s)
    headers[s].attributes() = attributes_of_file(all.attributes(), plan, s, paths[s], {});
  return headers;
}

}  // namespace landio
