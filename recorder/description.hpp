#pragma once

#include <map>
#include <string>
#include <vector>

#include "decomp/hierarchy_builder.hpp"
#include "history/sample/field_source.hpp"
#include "recorder/array_checks.hpp"

namespace landio {

/// What the host says of its model. Each method throws a usage error, locally.
class Description {
 public:
  HierarchyBuilder subgrid;
  PerLevel<std::map<std::int32_t, std::string>> type_names;
  Catalogue catalogue;
  Attributes attributes;
  /// The memory behind the catalogue's lists.
  std::vector<FieldSource> fields;
  std::vector<FieldSource> constants;
  HostState host;
  bool is_for_restarts_only = false;  ///< Whether new axes and attributes go to `host`.

  void name_type(Level level, std::int32_t code, std::string_view name);
  void add_items(std::string_view items, Level level, const Array& counts);
  Axis add_axis(AxisInfo axis);
  /// A field, or else a constant.
  void add_sampled(bool is_field, std::string_view name, Level level, const Array& values,
                   const FieldOptions& options);
  void add_state(std::string_view name, Level level, const Array& values,
                 const StateOptions& options);
  void set_attribute(Attribute attribute);

 private:
  using Index = std::map<std::string, std::size_t>;
  Index field_index_;
  Index constant_index_;
  Index state_index_;
};

/// For comparing, since NaN does not equal itself.
std::string missing_text(const std::optional<double>& value);

}  // namespace landio
