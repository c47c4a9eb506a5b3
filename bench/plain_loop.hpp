#pragma once

#include <span>
#include <vector>

#include "bench/model.hpp"

namespace landio::bench {

/// Sampling in ELM's manner: for each field, build its scale factors; then for each layer, clear
/// the cells, add every child that counts behind a branch, divide, and accumulate.
class PlainLoop {
 public:
  explicit PlainLoop(const Model& model);

  void sample();
  /// For each field, as `[layer][cell]`.
  [[nodiscard]] std::vector<std::vector<double>> means() const;

 private:
  void build_scales(Level level);
  template <Level level>
  void add_children(std::span<const double> values);
  std::span<const double> in_cells(Level level, std::span<const double> values);

  const Model& model_;
  PerLevel<std::vector<double>> scales_;
  std::vector<double> cell_values_;
  std::vector<double> cell_weights_;
  std::vector<std::vector<double>> sums_;
  std::vector<std::vector<int>> counts_;
};

}  // namespace landio::bench
