#pragma once

#include <deque>
#include <vector>

#include "landio/landio.hpp"
#include "tests/recorder/model.hpp"

namespace landio::test {

/// A quantity's values in a host's memory. What was never set holds garbage: signalling NaN if
/// real.
class Buffer {
 public:
  Buffer(const Quantity& quantity, std::size_t points);

  [[nodiscard]] Array view(Recorder& io);
  void set(int point, int layer, double value);
  [[nodiscard]] double get(int point, int layer) const;
  void spoil();

 private:
  [[nodiscard]] std::size_t offset(int point, int layer) const;

  Quantity quantity_;
  std::ptrdiff_t points_;
  std::ptrdiff_t width_;
  std::ptrdiff_t origin_ = 0;  // This and the strides are in values.
  std::ptrdiff_t point_stride_ = 1;
  std::ptrdiff_t layer_stride_;
  std::vector<char> bytes_;
};

enum class Layout {
  dealt,       ///< By the Recorder, as the configuration says.
  shuffled,    ///< Any cell on any rank, in any order, with indices from 1.
  root_empty,  ///< The same, with nothing on rank 0.
};

/// One rank's share of a Model. A cell's points are scattered in memory, and everything of an
/// inactive point but its flag holds garbage.
class Host {
 public:
  Host(const Model& model, MPI_Comm comm, const Recorder& io, Layout layout);

  void describe(Recorder& io);
  /// Sets weights, fields and state to those of `step`.
  void advance(std::int64_t step);
  void advance_weights(std::int64_t step);
  /// Whether the state holds the values of `step`.
  [[nodiscard]] bool has_state_of(std::int64_t step) const;

  [[nodiscard]] int rank() const { return rank_; }
  /// The model's number of each local point, in memory order.
  [[nodiscard]] const std::vector<int>& points(Level level) const { return levels_[level].points; }
  /// Overwrites a sample of the model's field number `field`, if this rank holds the point.
  void plant(std::size_t field, int point, double value);

 private:
  struct Points {
    std::vector<int> points;
    std::vector<int> parent;
    std::vector<int> type;
    std::vector<char> active;
    std::vector<double> weight;
    std::vector<double> weight_in_cell;
  };

  void scatter(Level level);
  void describe_grid(Recorder& io) const;
  void advance_field(std::size_t index, std::int64_t step);

  const Model& model_;
  int rank_;
  int first_index_;
  PerLevel<Points> levels_;
  std::vector<double> column_scale_;
  std::deque<Buffer> fields_;
  std::deque<std::vector<int>> layers_present_;
  std::deque<Buffer> states_;
};

}  // namespace landio::test
