#include "tests/recorder/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace landio::test {
namespace {

// Each use of noise has a stream of its own.
enum class Stream { land = 10, children = 20, types = 30, order = 40, flags = 50, weights = 60 };
constexpr int scale_stream = 70;
constexpr int given_weight_stream = 71;

int stream_of(Stream stream, Level level) {
  return static_cast<int>(stream) + static_cast<int>(level);
}

int stream_of(const Quantity& quantity) {
  int stream = 1;
  for (const char letter : quantity.name) stream = (stream * 131 + letter) % 1'000'003;
  return 1000 * stream;
}

}  // namespace

std::uint64_t mixed(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

Model::Model(Shape its_shape) : shape(std::move(its_shape)) {
  for (int row = 0; row < shape.rows; ++row) lat.push_back(-90 + 180 * (row + 0.5) / shape.rows);
  for (int column = 0; column < shape.columns; ++column) {
    lon.push_back(360.0 * column / shape.columns);
  }
  std::vector<std::pair<double, int>> draws(lat.size() * lon.size());
  for (int id = 0; id < std::ssize(draws); ++id) {
    draws[id] = {noise(stream_of(Stream::land, Level::gridcell), id, 0), id};
  }
  std::sort(draws.begin(), draws.end());
  for (int cell = 0; cell < shape.cells; ++cell) {
    ids.push_back(draws.at(cell).second);
    points[Level::gridcell].push_back({.cell = cell});
  }
  std::sort(ids.begin(), ids.end());
  for (const Level level : shape.levels) add_points(level);
}

void Model::add_points(Level level) {
  const auto& parents = points[above(level)];
  std::vector<Point> made;
  std::vector<std::pair<double, int>> places;
  for (int parent = 0; parent < std::ssize(parents); ++parent) {
    const double draw = noise(stream_of(Stream::children, level), parent, 0);
    const int count = draw < 0.05 && parent > 0 ? 0 : 1 + static_cast<int>(draw * 2.4);
    for (int child = 0; child < count; ++child) {
      const int n = static_cast<int>(made.size());
      const int type = 1 + static_cast<int>(noise(stream_of(Stream::types, level), n, 0) * 9);
      made.push_back({parents[parent].cell, parent, type, count});
      // Within a cell, points do not follow the order of their parents.
      places.emplace_back(made.back().cell + noise(stream_of(Stream::order, level), n, 0) / 2, n);
    }
  }
  std::sort(places.begin(), places.end());
  for (const auto& place : places) points[level].push_back(made[place.second]);
}

// Fixed arithmetic, not <random>'s distributions: the restart fixture holds these values.
double Model::noise(int stream, int point, std::int64_t step) const {
  const std::uint64_t bits = mixed(mixed(mixed(shape.seed * 7919 + stream) + point) + step);
  return std::ldexp(static_cast<double>(bits >> 11U), -53);
}

Level Model::above(Level level) const {
  Level result = Level::gridcell;
  for (const Level candidate : shape.levels) {
    if (candidate < level) result = candidate;
  }
  return result;
}

int Model::ancestor(Level level, int point, Level target) const {
  for (; level != target; level = above(level)) point = points[level][point].parent;
  return point;
}

bool Model::flagged_active(Level level, int point, std::int64_t step) const {
  return noise(stream_of(Stream::flags, level), point, shape.land_use ? step / 3 : 0) > 0.1;
}

bool Model::active(Level level, int point, std::int64_t step) const {
  for (; level != Level::gridcell; level = above(level)) {
    if (!flagged_active(level, point, step)) return false;
    point = points[level][point].parent;
  }
  return true;
}

double Model::weight(Level level, int point, std::int64_t step) const {
  const double draw =
      noise(stream_of(Stream::weights, level), point, shape.land_use ? step / 3 : 0);
  return draw < 0.05 ? 0 : draw / points[level][point].siblings;
}

double Model::weight_in(Level target, Level level, int point, std::int64_t step) const {
  if (level == target) return 1;
  const double product = weight(level, point, step) *
                         weight_in(target, above(level), points[level][point].parent, step);
  const bool given = shape.weight_in_cell && level == Level::column && target == Level::gridcell;
  return given ? product * noise(given_weight_stream, point, 0) : product;
}

double Model::column_scale(int column, std::int64_t step) const {
  const double draw = noise(scale_stream, column, step / 2);
  return draw < 0.5 ? 1 : 3 * draw;
}

int Model::layers_present(const Quantity& field, int point, std::int64_t step) const {
  if (field.present == Present::all) return field.planes();
  return static_cast<int>(noise(stream_of(field) + 999, point, step) * (field.layers + 1));
}

double Model::value(const Quantity& quantity, int point, int layer, std::int64_t step) const {
  const int stream = stream_of(quantity) + 2 * layer;
  if (noise(stream, point, step) < quantity.missing_share) return missing;
  const double exact = 100 * noise(stream + 1, point, step) - 20;
  if (quantity.type == Type::float64) return exact;
  return quantity.type == Type::float32 ? static_cast<float>(exact) : std::floor(exact);
}

Model typical_model(const Shape& shape) {
  Model model(shape);
  model.fields = {
      {.name = "GPP", .level = Level::pft, .scaled = true},
      {.name = "RAIN", .type = Type::float32, .flag = "X"},
      {.name = "SNO_T", .level = Level::column, .layers = 3, .flag = "M", .present = Present::last},
      {.name = "TG", .level = Level::landunit, .flag = "I", .mask = "nonurb"},
      {.name = "TSOI", .level = Level::column, .layers = 2, .storage = Storage::interleaved}};
  model.states = {{.name = "T_SOISNO", .level = Level::column, .layers = 3},
                  {.name = "leafc", .level = Level::pft, .storage = Storage::padded},
                  {.name = "age", .level = Level::landunit, .type = Type::int32},
                  {.name = "albedo", .type = Type::float32}};
  return model;
}

}  // namespace landio::test
