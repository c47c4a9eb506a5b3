#pragma once

#include <map>
#include <string>
#include <vector>

#include "decomp/hierarchy_builder.hpp"
#include "history/sample/field_source.hpp"
#include "recorder/array_checks.hpp"
#include "restart/state/restart_contents.hpp"

namespace landio {

/// What the host says of its model. Each method throws a usage error, locally.
class Description {
 public:
  struct ItemSet {
    Level level;
    std::vector<std::int64_t> counts;

    friend bool operator==(const ItemSet&, const ItemSet&) = default;
  };

  HierarchyBuilder subgrid;
  std::map<std::string, ItemSet> item_sets;
  Catalogue catalogue;
  Attributes attributes;
  /// The memory behind the catalogue's lists.
  std::vector<FieldSource> fields;
  std::vector<FieldSource> constants;
  std::vector<State> states;
  RestartExtras restart_extras;
  bool is_for_restarts_only = false;  ///< Whether new axes and attributes go to those extras.

  void name_type(Level level, std::int32_t code, std::string_view name);
  void add_items(std::string_view items, Level level, const Array& counts);
  Axis add_axis(AxisInfo axis);
  void add_field(std::string_view name, Level level, const Array& values,
                 const FieldOptions& options);
  void add_constant(std::string_view name, Level level, const Array& values,
                    const FieldOptions& options);
  void add_state(std::string_view name, Level level, const Array& values,
                 const StateOptions& options);
  void set_attribute(Attribute attribute);

  /// What must be the same on all ranks: of the points, and of all else.
  [[nodiscard]] std::vector<std::string> summary_of_points() const;
  [[nodiscard]] std::vector<std::string> summary() const;
  /// Collective, once the summaries agree. Gives the fields the host's missing value, and notes in
  /// the catalogue which optional arrays are given. Only a rank without points may leave out one
  /// that another gives.
  void settle_options(const Communicator& comm, const Hierarchy& hierarchy);
  /// Collective, likewise. Notes each level's type codes and their names.
  void settle_types(const Communicator& comm, const Hierarchy& hierarchy);
  /// Lists every array that does not suit its level.
  void check_against(const Hierarchy& hierarchy) const;

 private:
  using Index = std::map<std::string, std::size_t>;
  void add_sampled(FieldInfo info, const Array& values, const FieldOptions& options,
                   std::vector<FieldInfo>& infos, std::vector<FieldSource>& sources, Index& index);

  PerLevel<std::map<std::int32_t, std::string>> type_names_;
  Index field_index_;
  Index constant_index_;
  Index state_index_;
};

}  // namespace landio
