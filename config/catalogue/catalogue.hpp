#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/levels.hpp"
#include "core/reduction.hpp"
#include "core/value_type.hpp"

namespace landio {

struct AxisInfo {
  std::string name;
  std::int64_t size = 0;
  std::vector<double> coordinates{};  ///< Empty if the axis has none.
  std::string units{};
  std::string long_name{};
  std::string positive{};
  std::vector<double> bounds{};  ///< Empty, or one more than the coordinates.

  friend bool operator==(const AxisInfo&, const AxisInfo&) = default;
};

/// A history field, a time-constant field or a state variable, without its values.
struct FieldInfo {
  std::string name;
  Level level = Level::gridcell;
  std::vector<std::string> axes{};      ///< In file order.
  ValueType type = ValueType::float64;  ///< As files store it.
  int logical_bits = 0;                 ///< 8 or 32, if the host holds logicals.
  std::string units{};
  std::string long_name{};
  std::string standard_name{};
  std::string landunit_mask = "unity";
  Reduction reduction{};
  bool default_on = true;
  bool only_by_name = false;  ///< Patterns and hist_all_fields pass it over (subgrid weights).
  std::optional<std::int64_t> items{};  ///< For listed ragged state: the size of its set.
  bool on_grid = false;                 ///< A field that vector tapes show on the grid.
  bool has_column_scale = false;        ///< These three are known once the ranks have agreed.
  bool has_layers_present = false;
  bool absent_as_zero = false;
  bool keeps_reduction = false;  ///< A definition's own flag, which a tape's does not override.

  void set_type(Type host) {
    type = stored_type(host);
    logical_bits = !is_logical(host) ? 0 : host == Type::logical8 ? 8 : 32;
  }
  friend bool operator==(const FieldInfo&, const FieldInfo&) = default;
};

/// All that a host has described, as plain data that is the same on every rank.
struct Catalogue {
  PerLevel<std::optional<std::int64_t>> sizes;  ///< Over all ranks; nothing for an absent level.
  std::vector<AxisInfo> axes;
  std::vector<FieldInfo> fields;
  std::vector<FieldInfo> constants;
  std::vector<FieldInfo> states;
  std::int64_t corners = 0;  ///< Of each cell of the mesh, if the host gave one.
  /// Each level's type codes, with their names or "". Empty if it has over max_type_codes.
  PerLevel<std::map<std::int32_t, std::string>> types{};
  bool has_landfrac = false;  ///< Whether the grid has one; a constant of that name is apart.

  // Only catalogue files fill these in. They tell what else takes room in the host's files.
  PerLevel<bool> typed{{false, false, true, true, true}};  ///< Which levels have type codes.
  bool has_area = true;
  bool has_assumed_types = false;                         ///< The host's own may have names.
  std::map<std::string, std::int64_t> attribute_bytes{};  ///< By the global attribute's name.
};

}  // namespace landio
