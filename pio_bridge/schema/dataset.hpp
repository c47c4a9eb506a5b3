#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/views.hpp"
#include "decomp/hierarchy.hpp"
#include "pio_bridge/schema/scaling.hpp"
#include "pio_bridge/schema/schema.hpp"

namespace landio {

/// Indices into a distribution's positions.
struct PointList {
  std::span<const LocalIndex> points;
  bool consecutive = false;  ///< Whether they rise in steps of one.
  std::int64_t planes = 1;   ///< More only for a binding that `packs_many_planes`.
};

/// Copies one plane's values at these points to (when writing) or from (when reading) a packed
/// buffer of the variable's type. It must not throw.
using PlaneCopy = std::function<void(std::int64_t plane, const PointList& list, void* packed)>;

/// Ties a variable of a file to memory.
struct Binding {
  std::string variable;
  DistributionPtr where{};  ///< Null for a variable that is the same on all ranks.
  PlaneCopy copy{};
  bool point_major = false;  ///< Whether the file has (point, axes) rather than (axes, point).
  std::string whole{};       ///< The values to write, if `where` is null.
  bool zero_holes = false;   ///< Whether holes get 0 rather than the fill value.
  bool packs_many_planes = false;  ///< Which saves most of the time on a few points.
  /// For whole values in split files: which of the files that have the variable get them. All, if
  /// empty.
  std::function<bool(std::size_t)> is_for_file{};

  /// Fills `whole` from `copy`, as planes of one point and `width` bytes.
  void copy_whole(std::int64_t width);
};

/// A file's header, and where its values come from.
struct Dataset {
  Schema schema;
  std::vector<Binding> bindings;

  /// These throw a usage error if the name is taken.
  void define(Variable variable);
  /// With a null `where`, `copy` gives planes of one point, at once.
  void add(Variable variable, DistributionPtr where, PlaneCopy copy, bool point_major = false);
  void add_whole(Variable variable, std::string values);

  /// For a variable of either real type.
  void add_reals(Variable variable, std::span<const double> values);
  template <class T>
  void add_scalar(std::string name, T value, Attributes attributes = {}) {
    add_whole({std::move(name), value_type_of<T>(), {}, std::move(attributes)}, bytes_of(value));
  }
  /// Gives all reals that have a fill value this one, in their attributes and their values.
  void change_fill_value(double fill);
  /// Rows of text on dimensions (`rows`, `width`), which are defined here.
  void add_texts(Variable variable, const std::vector<std::string>& texts, std::int64_t width);
};

/// Sets `long_name` and `units`, each unless empty.
Attributes described(std::string_view long_name, std::string_view units = {});
/// Adds a name to the attribute `coordinates`.
void list_as_coordinate(Attributes& attributes, const std::string& name);
/// The length of the longest, and at least 1.
std::int64_t width_of(const std::vector<std::string>& texts);
/// The values of a variable of text.
std::string in_rows(const std::vector<std::string>& texts, std::int64_t width);
/// Both ends of each layer, from the edges between them.
std::vector<double> in_pairs(std::span<const double> edges);
/// Adds `_FillValue` and `missing_value`, in the variable's own type. Holes get that value.
Variable with_fill_value(Variable variable);

/// Packs `value(point)` for a variable without axes.
template <class T, class Value>
PlaneCopy computed(Value value) {
  return [value](std::int64_t /*plane*/, const PointList& list, void* packed) {
    T* out = static_cast<T*>(packed);
    for (const LocalIndex point : list.points) *out++ = static_cast<T>(value(point));
  };
}

/// Packs a host's array as stored_type() of its type.
PlaneCopy packing(const Array& array);
/// Unpacks values of type `stored` into a host's array.
PlaneCopy unpacking(const Array& array, ValueType stored);
/// The same for a packed variable and an array of reals.
PlaneCopy unpacking(const Array& array, ValueType stored, const Scaling& scaling);

}  // namespace landio
