#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "history/plan/derivation.hpp"
#include "history/plan/formulas.hpp"
#include "history/plan/product.hpp"
#include "history/plan/tape_fields.hpp"
#include "history/plan/timetable.hpp"

namespace landio {

/// All that stays the same about a tape during a run. Only here are shapes and units decided.
/// It needs no MPI, and its parts refer to each other, so it stays where it was made.
class TapePlan {
 public:
  TapePlan(const Model& its_model, const TapeFields& chosen, TapeCells covered,
           std::shared_ptr<const Formulas> its_formulas);
  TapePlan(const TapePlan&) = delete;
  TapePlan& operator=(const TapePlan&) = delete;

  [[nodiscard]] const Selection& selection() const { return tape_grid.selection(model.hierarchy); }
  /// The local cell that holds a point of a product.
  [[nodiscard]] LocalIndex cell_of(const Product& product, LocalIndex point) const;
  /// One of the host's, or a range of it.
  [[nodiscard]] const AxisInfo& axis(const std::string& axis_name) const;

  /// The products that the settings ask for, and after them the weights that a vector tape gets
  /// unasked. Those are in each file of a split tape, and a restart or a part-filled file may lack
  /// them.
  [[nodiscard]] std::span<const Product> fields() const {
    return std::span(products).first(products.size() - unasked_weights_);
  }
  [[nodiscard]] std::span<const Product> weights() const {
    return std::span(products).last(unasked_weights_);
  }

  [[nodiscard]] bool has_bounds() const { return name.suffix != instant_suffix; }

  /// How many files get each record: one, or on a split tape one for each field.
  [[nodiscard]] std::size_t series() const { return settings.split ? fields().size() : 1; }
  /// The file of each series whose first record ends with that step.
  [[nodiscard]] std::vector<std::string> files_at(std::int64_t nstep) const;

  const Model& model;
  TapeName name;
  TapeSettings settings;
  Clock clock = local_clock(settings, model.clock);  ///< That of all dates in and on its files.
  Timetable timetable{settings, clock, settings.conventions.samples_step_zero};
  TapeGrid tape_grid;
  std::shared_ptr<const Formulas> formulas;
  Space map;
  std::vector<const Space*> shown;  ///< The spaces whose coordinates its files have.
  std::vector<Product> products;
  std::vector<Product> constants;
  std::vector<Derivation> derivations;
  bool has_instant_time = false;  ///< Whether `I` fields among others need `time_instant`.
  bool stamps_the_end = false;    ///< Of an interval, and not its middle.

 private:
  Product product_of(const FieldInfo& field, std::size_t source, Level level, bool on_map);
  void lay_out(Product& product, Level finest, std::optional<OverCells> over_cells);
  Product& add_field(const TapeField& field, std::optional<OverCells> over_cells);
  void add_type_fraction(Level level);
  void add_weights(const TapeFields& chosen, Reduction reduction);
  void add_constant(std::size_t source, bool is_first_part);

  std::map<Level, Space> vectors_;
  Space by_type_;
  Space reduced_;
  std::size_t unasked_weights_ = 0;
};

/// The plan of a run's history, which the run, `landio check` and `landio plan` all read.
using TapePlans = std::deque<TapePlan>;

/// Null if that tape has no fields.
const TapePlan* find_tape(const TapePlans& plans, TapeName name);

/// `find_cells` may throw. That and all else which does not suit the model goes to `findings`.
TapePlans plan_tapes(const Model& model,
                     const std::function<TapeCells(const TapeSettings&)>& find_cells,
                     Findings& findings);

/// The variable that names the method of rounding, for products with `keepbits`.
inline constexpr const char* quantization_variable = "quantization_info";

}  // namespace landio
