#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace landio {

/// A restart variable and the memory that holds it.
struct State {
  FieldInfo info;
  Array values{};
  bool optional = false;
  std::vector<std::string> former_names{};
  std::string items{};  ///< The ragged set that it is on; if empty, it is on `info.level`.
  DistributionPtr item_places{};
  bool shape_only = false;   ///< Its values come after the file is begun.
  bool points_last = false;  ///< It is stored as (axes, point).
};

/// ELM's attribute for what an interpolation does with a variable, and its values.
inline constexpr const char* interpinic_attribute = "interpinic_flag";
enum class Interpinic { interp = 1, copy = 2, skip = 3 };
/// That attribute with the number for its word. Throws a usage error for any other text.
Attribute interpinic_from(const std::string& word);

/// A state's attribute that says whether each layer holds an "amount" or a "value".
inline constexpr const char* per_layer_attribute = "per_layer";
/// The attribute of an axis's coordinates that holds its bounds.
inline constexpr const char* edges_attribute = "layer_edges";

/// About how much of a streamed restart each rank holds at once, whether it writes or reads.
inline constexpr std::int64_t portion_bytes = 4 << 20;

/// The same on all ranks. A null `where` stands for global values, which every rank holds.
std::int64_t mean_bytes_per_rank(const DistributionPtr& where, std::int64_t planes, ValueType type,
                                 int ranks);

/// Copies all planes to `out`, one after the other, in the stored type.
void pack_planes(const Array& values, char* out);

/// The name of the variable that holds a ragged set's counts.
std::string counts_name(std::string_view items);
/// The dimension of its points, or "" for global state.
std::string point_dimension(const State& state);
/// Null for global state.
DistributionPtr distribution_of(const State& state, const Hierarchy& hierarchy);

/// What writes its values. Global ones are copied; the others stay borrowed.
Binding binding_of(const State& state, const Hierarchy& hierarchy);
/// Adds its variable, by default as (point, axes), which is ELM's order in restarts.
void add_state(Dataset& dataset, const Hierarchy& hierarchy, const State& state);

}  // namespace landio
