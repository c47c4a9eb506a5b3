#pragma once

#include <optional>
#include <vector>

#include "history/reduce/sums.hpp"
#include "history/sample/kernels.hpp"

namespace landio {

/// The host's memory behind a history field or constant.
struct FieldSource {
  Array values{};
  Array column_scale{};
  Array layers_present{};
  bool absent_as_zero = false;
  bool layers_in_place = false;  ///< The last n layers stay last.
  bool is_share = false;         ///< Shares of the cell: they add up, and an inactive point's is 0.
  std::optional<double> own_missing{};  ///< Counts as missing too.

  /// Whether the vector kernel can read it as it is.
  [[nodiscard]] bool is_plain() const {
    return values.type() == Type::float64 && !layers_present.given() && !is_share && !own_missing;
  }
};

/// The general forms of one plane of a tile, for any element type and for layers that come and go.
/// The first averages as Kernels::average does; the second takes each target's one child as it is.
void average_any(const FieldSource& source, std::int64_t plane, const Stencil& stencil,
                 const TargetTile& tile);
void pick_any(const FieldSource& source, std::int64_t plane, const Stencil& stencil,
              const TargetTile& tile);
/// For a source that is_share.
void add_shares(const Stencil& stencil, const TargetTile& tile);

/// Takes the values at `points` as they are, active or not, as the one sample of `sums`.
void copy_samples(const FieldSource& source, std::span<const LocalIndex> points, Sums& sums);

}  // namespace landio
