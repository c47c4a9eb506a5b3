#pragma once

#include <string_view>

#include "restart/state/state.hpp"

// Local checks of one name or array that the host gives.
namespace landio {

inline constexpr std::int64_t max_planes = 1 << 24;

/// What a put or a get is of.
struct StateCall {
  enum class Kind { on_level, counts, items };
  Kind kind;
  std::string_view name;
  std::string_view items;
  Level level;
  Array values;
};

/// Throws a usage error unless the host may give a thing this name.
void check_name(std::string_view name);
/// Checks a level, a name and an array's axes against the catalogue, and describes the array.
FieldInfo describe_array(const Catalogue& catalogue, std::string_view name, Level level,
                         const Array& values, bool needs_named_axes = true);
/// Throws a usage error unless `name` is free for a new axis or ragged set.
void check_dimension_name(const Catalogue& catalogue, std::string_view name);
/// As describe_array, and checks the number of points unless they are items.
State describe_state(const Catalogue& catalogue, const Hierarchy& hierarchy, const StateCall& call,
                     bool needs_named_axes);
/// Throws a usage error unless these can be the counts of a ragged set.
void check_counts(std::string_view items, Level level, const Array& counts);
/// Throws a usage error if its array is const.
void check_restorable(const State& state);
/// Throws a usage error unless the model has that level, and `values` has its points.
void check_on_level(const Hierarchy& hierarchy, const FieldInfo& info, const Array& values);

}  // namespace landio
