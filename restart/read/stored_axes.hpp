#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "restart/read/matching.hpp"

namespace landio {

/// A variable's dimensions but for that of the state's points.
std::vector<std::string> axes_in_file(const State& state, const Variable& variable);

/// The axes whose coordinates a restart holds, each in a variable with its dimension's name.
class StoredAxes {
 public:
  StoredAxes() = default;
  StoredAxes(const Schema& schema, const ReadBindings& read);

  /// Null if the file has no valid coordinates for it.
  [[nodiscard]] const AxisInfo* find(const std::string& dimension) const;
  /// If both have as many layers, but in other places: those in the file, and those of `own`.
  [[nodiscard]] std::optional<std::pair<std::string, std::string>> other_places(
      const std::string& dimension, const AxisInfo& own) const;

 private:
  struct Stored {
    AxisInfo axis;
    bool is_real;  ///< Integers may only number the layers.
  };
  std::map<std::string, Stored> axes_;
};

}  // namespace landio
