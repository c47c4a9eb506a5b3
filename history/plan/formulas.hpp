#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/catalogue/catalogue.hpp"
#include "config/settings.hpp"
#include "core/findings.hpp"
#include "history/plan/type_set.hpp"

namespace landio {

/// One operation of the defined fields, with its names looked up and its shape known.
struct Term {
  Op op = Op::number;
  std::vector<std::size_t> arguments{};  ///< Earlier terms.
  std::vector<std::string> axes{};
  std::int64_t planes = 1;

  double number = 0;
  std::size_t source = 0;  ///< For a name: its index among the catalogue's fields, or constants.
  bool is_constant = false;
  bool is_landfrac = false;       ///< The grid's own, where the host has no field of that name.
  std::optional<TypeSet> only{};  ///< For a name: the group whose points count.
  std::int64_t first_layer = 0;   ///< For a selection, from 0.
  std::vector<double> edges{};    ///< For an integral.

  /// The levels of the fields below it, leaving out global constants.
  std::optional<Level> coarsest{};
  Level finest = Level::gridcell;
  bool has_daily = false;  ///< Whether it is a daily statistic, or rests on one.
  /// Whether it is a share of the land, or an amount per area of land that was made with one.
  bool is_per_land = false;
  /// Whether it is something times the land fraction, and so an amount per area of the whole cell.
  bool is_per_cell = false;
  std::string group_of_area{};  ///< Set if its values stand for a group's points, and no others.
  /// Equal for terms that compute the same, however they were named or spaced. Restarts hold it.
  std::uint64_t checksum = 0;
};

/// All definitions as one graph, in which no term occurs twice. It holds for any tape.
struct Formulas {
  struct Field {
    FieldInfo info;
    std::size_t term;
    std::string expression;
  };

  std::vector<Term> terms;
  std::vector<Field> fields;   ///< The definitions.
  std::vector<AxisInfo> axes;  ///< Of the ranges of layers.

  /// One of those, or of the catalogue's.
  [[nodiscard]] const AxisInfo& axis(const Catalogue& catalogue, const std::string& name) const;
};

/// Wrong definitions go to `findings`. Those of a file of definitions may name fields that this
/// model lacks, if no tape asks for them.
Formulas compile_formulas(const Settings& settings, const Catalogue& catalogue, Findings& findings);

}  // namespace landio
