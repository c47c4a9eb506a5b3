#pragma once

#include <functional>

#include "decomp/weights.hpp"
#include "history/plan/footprint.hpp"
#include "history/plan/tape_spec.hpp"
#include "history/reduce/sums.hpp"
#include "model/model.hpp"

// What a tape's files hold. None of this needs MPI.
namespace landio {

/// All that stays the same about a tape during a run.
struct TapeLayout {
  const Model& model;
  TapeSpec spec;
  Footprint footprint;

  [[nodiscard]] const Selection& selection() const { return footprint.selection(model.hierarchy); }
  [[nodiscard]] const FieldInfo& info(const TapeField& field) const {
    return model.catalogue.fields[field.field];
  }
  [[nodiscard]] ValueType precision() const {
    return spec.settings.double_precision ? ValueType::float64 : ValueType::float32;
  }
  [[nodiscard]] ValueType coordinate_type() const {
    return model.settings.elm_conventions ? precision() : ValueType::float64;
  }
  /// The level that a constant has in the tape's `first` file, or in a later one; nothing if that
  /// file lacks it.
  [[nodiscard]] std::optional<Level> level_of_constant(const FieldInfo& info, bool first) const;
  /// Whether a startup run's step 0 is a record of its own, if the host takes that step.
  [[nodiscard]] bool records_step_zero() const;
  /// Zeroed sums for each field, and for each constant; those of an absent one are empty.
  [[nodiscard]] TapeSums new_sums() const;
  [[nodiscard]] TapeSums new_constants() const;
  /// All missing.
  [[nodiscard]] LastSamples new_last_samples() const;
};

/// Steps (begin, end].
struct Interval {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// A history file with only its dimensions and the host's attributes.
Dataset start_tape_dataset(const TapeLayout& layout);

/// Adds what a history file holds once: attributes, coordinates, constants and the subgrid.
/// Only a vector tape needs `weights`. The arguments must outlive the result.
Dataset describe_fixed_part(const TapeLayout& layout, const TapeSums& constants,
                            const Weights* weights, std::int64_t wall_clock, bool first_file);

/// Adds a vector tape's `*1d_*` weights and active flags.
void add_tape_weights(Dataset& dataset, const TapeLayout& layout, const Weights& weights);

/// Adds the variables of one record. `on_nonfinite` gets the index of a field and a member of its
/// level. The arguments must outlive the dataset.
void add_record(Dataset& dataset, const TapeLayout& layout, const TapeSums& sums, Interval interval,
                std::int64_t wall_clock,
                const std::function<void(std::size_t, LocalIndex)>& on_nonfinite = {});

}  // namespace landio
