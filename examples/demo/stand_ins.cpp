#include "stand_ins.hpp"

#include <array>

namespace demo {
namespace {

// 4 GiB over all ranks, so that the layout has no say in the fields' levels.
constexpr std::int64_t most_values = std::int64_t{1} << 29;

enum Signal { heat, moisture, carbon, heat_by_day, snow_depth, signal_count };
constexpr std::array signal_odds{heat,   heat,   moisture,    moisture,
                                 carbon, carbon, heat_by_day, snow_depth};

// The signals at one level's active points. They are about 1, or missing.
struct Signals {
  std::vector<std::size_t> points;
  std::array<std::vector<double>, signal_count> values;
};

Signals signals_on(landio::Level level, const Model& model) {
  const Points& points = model.surface.on(level);
  Signals signals;
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (points.active[point] == 0) continue;
    const int column = points.column[point];
    const double leaves = level == landio::Level::pft ? model.plants.leaf_area[point] / 10.0 : 0;
    const double warmth = (model.ground.soil_temperature[column] - 200) / 80 + leaves;
    const double snow = model.ground.snow[column];
    const bool day = model.weather.sunlight[points.cell[point]] > 0;
    signals.points.push_back(point);
    signals.values[heat].push_back(warmth);
    signals.values[moisture].push_back(model.ground.water[column] / Ground::bucket_size + leaves);
    signals.values[carbon].push_back(model.plants.soil_carbon[column] / 7500 + warmth / 10);
    signals.values[heat_by_day].push_back(day ? warmth : landio::missing);
    signals.values[snow_depth].push_back(snow > 0 ? snow / 100 + warmth : landio::missing);
  }
  return signals;
}

}  // namespace

StandIns::StandIns(MPI_Comm comm, const Catalogue& catalogue, const Surface& surface)
    : axis_sizes_(catalogue.axes) {
  std::int64_t values = 0;
  for (const CatalogueEntry& entry : catalogue.fields) {
    values += entry.planes * std::ssize(surface.on(entry.level));
  }
  MPI_Allreduce(MPI_IN_PLACE, &values, 1, MPI_INT64_T, MPI_SUM, comm);
  moved_to_gridcells_ = values > most_values;
  for (const CatalogueEntry& entry : catalogue.fields) {
    Field& field = fields_.emplace_back(Field{.entry = entry, .key = key_of(entry.name)});
    if (moved_to_gridcells_) field.entry.level = landio::Level::gridcell;
    field.values = surface.on(field.entry.level).allocate(entry.planes);
  }
}

void StandIns::describe(landio::Recorder& io) const {
  std::map<std::string, landio::Axis> by_name;
  for (const auto& [name, size] : axis_sizes_) by_name[name] = io.add_axis(name, size);
  for (const Field& field : fields_) {
    landio::Array values = field.values;
    for (const std::string& axis : field.entry.axes) values = layered(values, by_name.at(axis));
    io.add_field(field.entry.name, field.entry.level, values, field.entry.options);
  }
}

void StandIns::update(const Model& model) {
  std::map<landio::Level, Signals> by_level;
  for (Field& field : fields_) {
    const landio::Level level = field.entry.level;
    if (!by_level.contains(level)) by_level[level] = signals_on(level, model);
    const Signals& signals = by_level[level];
    const double* signal = signals.values[signal_odds[field.key % signal_odds.size()]].data();
    const std::size_t* points = signals.points.data();
    const std::size_t active = signals.points.size();
    const double scale = 1 + 9 * noise(field.key, 0);
    for (std::int64_t plane = 0; plane < field.entry.planes; ++plane) {
      const double offset = 100 * noise(field.key, 1) + static_cast<double>(plane);
      double* values = field.values.data() + plane * model.surface.on(level).size();
      for (std::size_t i = 0; i < active; ++i) {
        values[points[i]] =
            signal[i] == landio::missing ? landio::missing : offset + scale * signal[i];
      }
    }
  }
}

}  // namespace demo
