#include "bench/workload.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "config/catalogue/catalogue_file.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "landio/landio.hpp"

namespace landio::bench {
namespace {

constexpr double land_share = 0.41;
constexpr std::int64_t trial_bytes = 64 << 20;

Land generated_land(int rows, int columns) {
  Land land;
  for (int row = 0; row < rows; ++row) land.lat.push_back(-90 + 180 * (row + 0.5) / rows);
  for (int column = 0; column < columns; ++column) land.lon.push_back(360.0 * column / columns);

  std::vector<double> height;
  for (const double lat : land.lat) {
    for (const double lon : land.lon) {
      const double x = lon * std::numbers::pi / 180;
      const double y = lat * std::numbers::pi / 180;
      height.push_back(std::sin(3 * x + 2 * y) * std::cos(3 * y) + 0.4 * std::sin(11 * x - 7 * y) +
                       0.2 * std::cos(23 * x) * std::sin(29 * y));
    }
  }
  land.ids.resize(height.size());
  std::iota(land.ids.begin(), land.ids.end(), 0);
  std::ranges::stable_sort(land.ids, std::greater{}, [&](std::int64_t id) { return height[id]; });
  land.ids.resize(std::llround(std::ceil(land_share * static_cast<double>(height.size()))));
  std::ranges::sort(land.ids);
  return land;
}

Land land_in_file(const std::string& path) {
  Domain domain = Recorder(MPI_COMM_SELF, Config{}, Clock{}).read_domain(path);
  if (domain.unstructured_size != 0) {
    fail(ErrorKind::usage, "'{}' is unstructured; give a latitude-longitude domain.", path);
  }
  std::ranges::sort(domain.ids);
  return {std::move(domain.lat), std::move(domain.lon), std::move(domain.ids)};
}

Fields numbered(Fields fields) {
  std::int64_t plane = 0;
  for (Field& field : fields) {
    field.first_plane = plane;
    plane += field.layers;
  }
  return fields;
}

struct FieldKind {
  int count = 0;
  Field model;
};

// Kinds are mixed, as the alphabet mixes them in a real file.
Fields generated_fields(const std::vector<FieldKind>& kinds) {
  Fields fields;
  for (const FieldKind& kind : kinds) fields.insert(fields.end(), kind.count, kind.model);
  std::minstd_rand random;  // The same on every rank.
  for (std::size_t i = 1; i < fields.size(); ++i) std::swap(fields[i], fields[random() % (i + 1)]);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i].name = fmt::format("FIELD_{:03}", i);
    fields[i].units = "gC/m^2/s";
    fields[i].long_name = fmt::format("generated quantity number {}", i);
  }
  return fields;
}

Fields fields_in_file(const std::string& path) {
  const Catalogue catalogue = read_catalogue(path);
  Fields fields;
  for (const FieldInfo& info : catalogue.fields) {
    if (!info.default_on) continue;
    Field field{.name = info.name,
                .level = info.level,
                .axis = joined(info.axes, "_"),
                .instantaneous = info.reduction == Reduction{.kind = Reduction::Kind::instant},
                .units = info.units,
                .long_name = info.long_name};
    for (const AxisInfo& axis : catalogue.axes) {
      if (std::ranges::count(info.axes, axis.name) > 0) field.layers *= axis.size;
    }
    fields.push_back(field);
  }
  if (fields.empty()) fail(ErrorKind::usage, "'{}' has no field that is on by default.", path);
  return fields;
}

Land chosen_land(const Bench& bench, const std::string& domain, const std::vector<int>& grid) {
  if (domain.empty()) return generated_land(grid[0], grid[1]);
  Land land;
  bench.comm().together([&] { land = land_in_file(domain); });
  return land;
}

}  // namespace

Land land_of(const Bench& bench) {
  return chosen_land(bench, bench.options().domain, bench.options().grid);
}

Land source_land_of(const Bench& bench) {
  const Options& options = bench.options();
  return chosen_land(bench, options.source,
                     {std::max(options.grid[0] * 4 / 15, 2), std::max(options.grid[1] / 5, 2)});
}

Land refined(const Land& land, int factor) {
  Land fine{.lat = land.lat, .lon = {}, .ids = {}};
  const std::int64_t columns = std::ssize(land.lon) * factor;
  for (std::int64_t column = 0; column < columns; ++column) {
    fine.lon.push_back(360.0 * static_cast<double>(column) / static_cast<double>(columns));
  }
  for (const std::int64_t id : land.ids) {
    for (int part = 0; part < factor; ++part) fine.ids.push_back(id * factor + part);
  }
  return fine;
}

Fields history_fields(const Bench& bench) {
  Fields fields;
  if (bench.options().fields.empty()) {
    fields = generated_fields({{253, {"", Level::column}},
                               {166, {"", Level::pft}},
                               {56, {"", Level::column, "levdcmp", 15}},
                               {13, {"", Level::column, "levgrnd", 15}},
                               {2, {"", Level::column, "levlak", 10}},
                               {24, {"", Level::gridcell}},
                               {4, {"", Level::gridcell, "", 1, true}},
                               {12, {"", Level::topounit}},
                               {1, {"", Level::topounit, "ltype", 9}},
                               {1, {"", Level::topounit, "natpft", 17}},
                               {1, {"", Level::landunit}}});
  } else {
    bench.comm().together([&] { fields = fields_in_file(bench.options().fields); });
  }
  for (std::size_t i = 0; i < fields.size(); i += 4) fields[i].soil_only = true;
  return numbered(fields);
}

Fields state_variables(std::int64_t layers) {
  return numbered(generated_fields({{260, {"", Level::column}},
                                    {170, {"", Level::pft}},
                                    {70, {"", Level::column, "levgrnd", layers}}}));
}

Fields repeated(const Fields& fields, int times) {
  Fields all;
  for (int copy = 0; copy < times; ++copy) {
    for (const Field& field : fields) all.emplace_back(field).name += fmt::format("_{}", copy);
  }
  return numbered(all);
}

Fields for_trial(const Fields& fields, std::int64_t bytes) {
  const auto stride = static_cast<std::size_t>(std::max<std::int64_t>(1, bytes / trial_bytes));
  Fields few;
  for (std::size_t i = 0; i < fields.size(); i += stride) few.push_back(fields[i]);
  return few;
}

std::int64_t planes_of(const Fields& fields) {
  std::int64_t planes = 0;
  for (const Field& field : fields) planes += field.layers;
  return planes;
}

}  // namespace landio::bench
