#include "bench/model.hpp"

#include "core/errors.hpp"

namespace landio::bench {
namespace {

std::vector<double> first_values(const Field& field, const Points& points) {
  const bool has_gaps = field.soil_only && field.level >= Level::landunit;
  std::vector<double> values(field.layers * points.size());
  for (std::int64_t layer = 0; layer < field.layers; ++layer) {
    for (std::int64_t p = 0; p < points.size(); ++p) {
      values[layer * points.size() + p] = has_gaps && points.type[p] != soil_landunit
                                              ? missing
                                              : value_at(field.first_plane + layer, points.key[p]);
    }
  }
  return values;
}

}  // namespace

Model::Model(const Bench& bench, Land all_land, Depth subgrid_depth, Fields all_fields)
    : land(std::move(all_land)), depth(subgrid_depth), fields(std::move(all_fields)) {
  bench.comm().together([&] {
    levels = make_hierarchy(land, depth, bench.comm());
    for (Field& field : fields) {
      if (depth == Depth::cells_only) field.level = Level::gridcell;
      values.push_back(first_values(field, points_of(field)));
    }
  });
}

std::int64_t Model::array_bytes() const {
  std::int64_t count = 0;
  for (const Field& field : fields) count += field.layers * points_of(field).total;
  return count * std::int64_t{sizeof(double)};
}

std::int64_t Model::record_bytes() const {
  return planes_of(fields) * land.grid_points() * std::int64_t{sizeof(float)};
}

void Model::describe(Report& workload) const {
  workload.set_text("grid", fmt::format("{} x {}", land.lat.size(), land.lon.size()));
  for (const Level level : subgrid_levels) {
    const auto total = static_cast<double>(levels[level].total);
    if (total > 0) workload.set_number(fmt::format("{}s", name_of(level)), total);
  }
  workload.set_number("fields", static_cast<double>(fields.size()));
  workload.set_number("planes", static_cast<double>(planes_of(fields)));
  workload.set_number("array_bytes", static_cast<double>(array_bytes()));
}

void Model::check_values() const {
  for (std::size_t f = 0; f < fields.size(); ++f) {
    if (values[f] != first_values(fields[f], points_of(fields[f]))) {
      fail(ErrorKind::bad_file, "{} does not hold the values that were saved", fields[f].name);
    }
  }
}

Model subgrid_model(const Bench& bench) {
  const Land land = land_of(bench);
  return {bench, land, land.is_large() ? Depth::cells_only : Depth::elm, history_fields(bench)};
}

Model gridcell_model(const Bench& bench) {
  const Land land = land_of(bench);
  return {bench, land, Depth::cells_only, history_fields(bench)};
}

}  // namespace landio::bench
