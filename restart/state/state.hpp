#pragma once

#include <functional>
#include <map>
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
  std::string counted{};     ///< The ragged set whose counts it holds, if any.
};

/// A state that owns its values.
class StateCopy {
 public:
  /// Copies the values, unless it is `shape_only`.
  explicit StateCopy(State state);
  StateCopy(StateCopy&&) = default;
  StateCopy& operator=(StateCopy&&) = default;

  [[nodiscard]] const State& state() const { return state_; }

 private:
  State state_;
  std::vector<std::uint64_t> storage_;
};

/// A ragged set whose counts never change.
struct ItemSet {
  Level level;
  std::vector<std::int64_t> counts;
  DistributionPtr places{};  ///< Once the points are numbered.

  friend bool operator==(const ItemSet&, const ItemSet&) = default;
};

/// What the host has said of restarts alone.
struct HostState {
  std::vector<State> states;  ///< The declared ones.
  std::map<std::string, ItemSet> item_sets;
  std::vector<AxisInfo> axes;
  Attributes attributes;
  std::map<std::string, Attributes> attributes_of_variables;
  std::optional<double> missing_value{};  ///< The host's own, in fields too.

  /// Null unless the host has given that variable such an attribute.
  [[nodiscard]] const Attribute* mark(const std::string& variable, std::string_view name) const;
};

/// Where this rank's points lie along each dimension that is spread over the ranks.
using Places = std::map<std::string, DistributionPtr>;
/// Those of the levels, and of the ragged sets whose counts never change.
Places places_of(const Hierarchy& hierarchy, const HostState& host);

/// Fills these bindings from a file, which may take all ranks.
using ReadBindings = std::function<void(std::span<const Binding>)>;

/// ELM's attribute for what an interpolation does with a variable.
inline constexpr const char* interpinic_attribute = "interpinic_flag";
/// That attribute with the number for its word. Throws a usage error for any other text.
Attribute interpinic_from(const std::string& word);
/// False for a null one.
bool says_skip(const Attribute* interpinic);

/// A state's attribute that says whether each layer holds an "amount" or a "value".
inline constexpr const char* per_layer_attribute = "per_layer";
/// The attribute of an axis's coordinates that holds its bounds.
inline constexpr const char* edges_attribute = "layer_edges";

/// About how much of a streamed restart each rank holds at once, whether it writes or reads.
inline constexpr std::int64_t portion_bytes = 4 << 20;

/// The same on all ranks. A null `where` stands for global values, which every rank holds.
std::int64_t mean_bytes_per_rank(const DistributionPtr& where, std::int64_t planes, ValueType type,
                                 int ranks);

/// Runs `copy` on all planes of all points, which lie in `packed` one after the other.
void copy_planes(const PlaneCopy& copy, std::int64_t points, std::int64_t planes,
                 std::int64_t width, char* packed);

/// The name of the variable that holds a ragged set's counts.
std::string counts_name(std::string_view items);
/// Throws a usage error if a count is negative, or their sum too large for one rank.
std::int64_t total_items(const std::string& items, std::span<const std::int64_t> counts);
/// The counts as files hold them, in `storage`.
State with_narrow_counts(State counts, std::vector<std::int32_t>& storage);
/// The dimension of its points, or "" for global state.
std::string point_dimension(const State& state);
/// Null for global state.
DistributionPtr distribution_of(const State& state, const Hierarchy& hierarchy);

/// What writes its values. Global ones are copied; the others stay borrowed.
Binding binding_of(const State& state, const Hierarchy& hierarchy);
/// Adds its variable, by default as (point, axes), which is ELM's order in restarts.
void add_state(Dataset& dataset, const Hierarchy& hierarchy, const State& state);

}  // namespace landio
