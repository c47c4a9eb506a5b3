#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>

#include "history/plan/formulas.hpp"

namespace landio {

/// Adds terms to `Formulas`, each once, and works out their axes, levels and areas.
class TermGraph {
 public:
  /// A term, and what its field inherits: all attributes of a mere rename or selection.
  struct Value {
    std::size_t term;
    FieldInfo info{};
    const TypeGroup* group = nullptr;  ///< In place of both.
  };

  TermGraph(const Catalogue& catalogue, Formulas& result)
      : catalogue_(catalogue), result_(result) {}

  /// One of the catalogue's fields or constants; with a group, only at its points.
  Value operand(bool is_constant, std::size_t source, const TypeGroup* group = nullptr);
  /// The grid's own land fraction.
  Value landfrac();
  /// Stands for a definition that is wrong.
  Value placeholder() { return {intern({}, "")}; }
  Value apply(const Operation& operation, std::span<const Value> arguments);

 private:
  using Range = std::pair<std::string, std::int64_t>;  // The host's axis, and the layers before.

  Value only(const Value& field, const Value& group);
  Value share_of(const TypeGroup& group);
  [[nodiscard]] bool is_per_land(const Term& term) const;
  [[nodiscard]] bool is_per_cell(const Term& term) const;
  [[nodiscard]] std::string group_of_area(const Term& term) const;
  [[nodiscard]] AxisInfo only_axis(const Term& term) const;
  void select_layers(Term& term, const Operation& range);
  void fold_layers(Term& term) const;
  std::size_t intern(Term term, std::string text);

  const Catalogue& catalogue_;
  Formulas& result_;
  std::map<std::string, std::size_t> known_;
  std::map<std::string, Range> ranges_;
};

/// For a group that stands where a field must.
[[noreturn]] void refuse_group(const TypeGroup& group);

}  // namespace landio
