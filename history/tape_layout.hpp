#pragma once

#include <functional>

#include "decomp/weights.hpp"
#include "history/footprint.hpp"
#include "history/sums.hpp"
#include "history/tape_spec.hpp"
#include "restart/model.hpp"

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
  /// Zeroed sums for each field, and for each time-constant field.
  [[nodiscard]] TapeSums new_sums() const;
  [[nodiscard]] TapeSums new_constants() const;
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
                            const Weights* weights, std::int64_t wall_clock);

/// Adds the variables of one record. `on_nonfinite` gets the index of a field and a member of its
/// level. The arguments must outlive the dataset.
void add_record(Dataset& dataset, const TapeLayout& layout, const TapeSums& sums, Interval interval,
                std::int64_t wall_clock,
                const std::function<void(std::size_t, LocalIndex)>& on_nonfinite = {});

}  // namespace landio
