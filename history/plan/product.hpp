#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/plan/space.hpp"

namespace landio {

/// One variable of a history file, and all that the stages need to know to fill it.
struct Product {
  Variable variable;  ///< As the file has it.
  const Space* space;
  std::vector<Dimension> axes;  ///< Its dimensions between time and the space's.
  FieldInfo field;
  std::size_t source;  ///< Its index among the catalogue's fields, or constants.
  Level level;         ///< What the field is averaged to.
  Reduction reduction;
  std::optional<int> keepbits{};
  bool is_in_first_file_only = false;
  std::int64_t bins = 1;  ///< Of a daily cycle, its first axis. A step samples one of them.
  const Space* sampled = nullptr;     ///< Where its samples lie, before any sum over cells.
  std::optional<std::size_t> term{};  ///< For a defined field, in place of `source`.
  std::optional<OverCells> over_cells{};
  /// Whether its sums add up the samples' shares, to weigh a mean in time or a map in space.
  bool keeps_shares = false;
  /// The coordinates that its definition gives it, each with its values.
  std::vector<Dimension> own_dimensions{};
  std::vector<std::pair<Variable, std::string>> own_variables{};

  [[nodiscard]] std::int64_t planes() const {
    std::int64_t product = 1;
    for (const Dimension& axis : axes) product *= axis.length;
    return product;
  }
};

}  // namespace landio
