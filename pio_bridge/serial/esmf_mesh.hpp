#pragma once

#include <cstdint>
#include <vector>

#include "pio_bridge/serial/grid_values.hpp"

namespace landio {

/// The centres and corners of the elements of a file in ESMF's unstructured format, which lists
/// nodes, and for each element the numbers of its nodes. Holds no more than a block at a time.
class EsmfMesh {
 public:
  /// Keeps a reference to `file`. Throws `bad_file` unless it is a whole mesh on the sphere.
  explicit EsmfMesh(const SerialFile& file);

  /// A variable with one value for each element.
  [[nodiscard]] const Variable& counts() const { return *counts_; }
  /// The variable that the centres come from.
  [[nodiscard]] const Variable& coordinates() const {
    return centres_ != nullptr ? *centres_ : *nodes_;
  }
  /// The most that any element has.
  [[nodiscard]] std::int64_t corners() const { return corners_; }

  /// The file's, or else the mean of each element's corners.
  [[nodiscard]] LatLons centres_in(std::int64_t block) const;
  /// As `[element][corner]`, with the last one repeated to fill a row. An element of several
  /// polygons has only missing ones.
  [[nodiscard]] LatLons corners_in(std::int64_t block) const;

 private:
  static constexpr std::int64_t no_node = -1;

  [[nodiscard]] std::vector<std::int64_t> counts_in(std::int64_t block) const;
  /// The node of each of corners_in(), from 0.
  [[nodiscard]] std::vector<std::int64_t> nodes_in(std::int64_t block) const;
  [[nodiscard]] LatLons read_pairs(const Variable& variable, std::int64_t first,
                                   std::int64_t count) const;

  const SerialFile& file_;
  const Variable* nodes_;
  const Variable* connections_;
  const Variable* counts_;
  const Variable* centres_;
  std::int64_t node_count_ = 0;
  std::int64_t elements_ = 0;
  std::int64_t corners_ = 0;
  std::int64_t row_length_ = 0;  ///< Of `connections_`; 0 if it is one list, without padding.
  std::vector<std::int64_t> block_starts_{0};  ///< In `connections_`, and then its end.
};

}  // namespace landio
