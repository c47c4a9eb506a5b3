#include "history/files/headers.hpp"

#include <algorithm>

#include "history/files/frame.hpp"
#include "history/files/time_axis.hpp"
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

// A profile needs a vertical coordinate. The files of a split tape share their global attributes.
bool has_profiles(const TapePlan& plan) {
  const auto is_profile = [&](const Product& product) {
    return std::ranges::any_of(product.field.axes, [&](const std::string& name) {
      return !plan.axis(name).positive.empty();
    });
  };
  return plan.settings.split ? std::ranges::all_of(plan.fields(), is_profile)
                             : std::ranges::any_of(plan.fields(), is_profile);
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
  if (plan.tape_grid.shape == TapeGrid::Shape::sites && settings.gridded) {
    attributes.set_text("featureType", has_profiles(plan) ? "timeSeriesProfile" : "timeSeries");
  }
}

Schema header_of(const TapePlan& plan, bool first_file) {
  Frame frame{.first_file = first_file};
  if (!plan.settings.gridded) frame.weights.emplace(plan.model.hierarchy);
  return describe_frame(plan, frame, 0, {}).schema;
}

std::vector<Schema> headers_of(const TapePlan& plan, bool first_file) {
  const Schema all = header_of(plan, first_file);
  if (!plan.settings.split) return {all};
  Schema bare;
  bare.attributes() = all.attributes();
  for (const Dimension& dimension : all.dimensions()) bare.define(dimension);
  std::vector<Schema> headers;
  for (const auto& ids : variables_by_series(plan, all)) {
    Schema& header = headers.emplace_back(bare);
    for (const int id : ids) header.define(all.variables()[id]);
  }
  return headers;
}

}  // namespace landio
