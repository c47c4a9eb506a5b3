#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/levels.hpp"
#include "landio/clock.hpp"

// A made-up land model as a whole, in file order. Every value is a function of the seed, the point
// and the step, so that any rank can hold any part and the reference can recompute all of it.
namespace landio::test {

/// SplitMix64's finaliser.
std::uint64_t mixed(std::uint64_t x);

struct Shape {
  int rows = 3;
  int columns = 4;
  int cells = 7;  ///< The rest is ocean.
  bool unstructured = false;
  std::vector<Level> levels{Level::topounit, Level::landunit, Level::column, Level::pft};
  bool land_use = true;         ///< Weights and active flags change every third step.
  bool weight_in_cell = false;  ///< Columns bring their own, which is not the product.
  std::uint64_t seed = 1;
};

enum class Storage { layered, interleaved, padded, reversed };
enum class Present { all, first, last };

/// A history field or a state variable.
struct Quantity {
  std::string name;
  Level level = Level::gridcell;
  Type type = Type::float64;
  int layers = 0;  ///< 0 for no axis; else the axis is named "lev<layers>".
  Storage storage = Storage::layered;
  std::string flag = "A";
  std::string mask = "unity";
  bool scaled = false;
  Present present = Present::all;
  bool absent_as_zero = false;
  double missing_share = 0.2;

  [[nodiscard]] int planes() const { return layers == 0 ? 1 : layers; }
  [[nodiscard]] std::string axis() const { return "lev" + std::to_string(layers); }
};

struct Point {
  int cell = 0;
  int parent = -1;
  int type = 1;
  int siblings = 1;
};

class Model {
 public:
  explicit Model(Shape its_shape = {});

  [[nodiscard]] int size(Level level) const { return static_cast<int>(points[level].size()); }
  [[nodiscard]] bool has(Level level) const { return size(level) > 0; }
  /// The nearest level above that the model has.
  [[nodiscard]] Level above(Level level) const;
  [[nodiscard]] int ancestor(Level level, int point, Level target) const;
  [[nodiscard]] double cell_lat(int cell) const { return lat[ids[cell] / shape.columns]; }
  [[nodiscard]] double cell_lon(int cell) const { return lon[ids[cell] % shape.columns]; }
  [[nodiscard]] static double area(int cell) { return 100.0 + cell; }

  [[nodiscard]] bool flagged_active(Level level, int point, std::int64_t step) const;
  /// Flagged so, like all its ancestors.
  [[nodiscard]] bool active(Level level, int point, std::int64_t step) const;
  [[nodiscard]] double weight(Level level, int point, std::int64_t step) const;
  [[nodiscard]] double weight_in(Level target, Level level, int point, std::int64_t step) const;
  [[nodiscard]] double column_scale(int column, std::int64_t step) const;
  [[nodiscard]] int layers_present(const Quantity& field, int point, std::int64_t step) const;
  /// Exact in the quantity's type, or `missing`.
  [[nodiscard]] double value(const Quantity& quantity, int point, int layer,
                             std::int64_t step) const;

  Shape shape;
  Clock clock{.start = {2000, 1, 1}, .dt = std::chrono::hours{6}};
  std::vector<double> lat;
  std::vector<double> lon;
  std::vector<std::int64_t> ids;  ///< Of the land cells, rising.
  PerLevel<std::vector<Point>> points;
  std::vector<Quantity> fields;
  std::vector<Quantity> states;

 private:
  void add_points(Level level);
  /// In [0, 1).
  [[nodiscard]] double noise(int stream, int point, std::int64_t step) const;
};

/// All levels, with fields of each common flag and state of each type.
Model typical_model(const Shape& shape = {});

}  // namespace landio::test
