#include "bench/plain_loop.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace landio::bench {

PlainLoop::PlainLoop(const Model& model)
    : model_(model),
      cell_values_(model.levels[Level::gridcell].size()),
      cell_weights_(cell_values_.size()) {
  for (const Field& field : model.fields) {
    sums_.emplace_back(field.layers * cell_values_.size());
    counts_.emplace_back(field.layers * cell_values_.size());
  }
}

// Every scale type here is `unity`, for which ELM still fills the arrays.
void PlainLoop::build_scales(Level level) {
  for (const Level scaled : {Level::landunit, Level::column, Level::pft}) {
    if (scaled <= level) scales_[scaled].assign(model_.levels[scaled].size(), 1);
  }
}

template <Level level>
void PlainLoop::add_children(std::span<const double> values) {
  const Points& points = model_.levels[level];
  const std::vector<double>& landunit_scale = scales_[Level::landunit];
  const std::vector<double>& column_scale = scales_[Level::column];
  const std::vector<double>& pft_scale = scales_[Level::pft];
  for (std::size_t p = 0; p < values.size(); ++p) {
    const double weight = points.weight_in_cell[p];
    if (points.active[p] == 0 || weight == 0 || values[p] == missing) continue;
    double value = values[p];
    if constexpr (level == Level::pft) value *= pft_scale[p];
    if constexpr (level >= Level::column) {
      const double scale = column_scale[level == Level::pft ? points.parent[p] : p];
      if (scale == missing) continue;
      value *= scale;
    }
    if constexpr (level >= Level::landunit) {
      const double scale = landunit_scale[points.landunit[p]];
      if (scale == missing) continue;
      value *= scale;
    }
    const int cell = points.cell[p];
    if (cell_weights_[cell] == 0) cell_values_[cell] = 0;
    cell_values_[cell] += value * weight;
    cell_weights_[cell] += weight;
  }
}

std::span<const double> PlainLoop::in_cells(Level level, std::span<const double> values) {
  if (level == Level::gridcell) return values;
  std::ranges::fill(cell_values_, missing);
  std::ranges::fill(cell_weights_, 0);
  if (level == Level::topounit) add_children<Level::topounit>(values);
  if (level == Level::landunit) add_children<Level::landunit>(values);
  if (level == Level::column) add_children<Level::column>(values);
  if (level == Level::pft) add_children<Level::pft>(values);
  for (std::size_t cell = 0; cell < cell_values_.size(); ++cell) {
    if (cell_weights_[cell] > 1 + 1e-6) fail(ErrorKind::internal, "a cell's weights exceed 1");
    if (cell_weights_[cell] != 0) cell_values_[cell] /= cell_weights_[cell];
  }
  return cell_values_;
}

void PlainLoop::sample() {
  const std::size_t cells = cell_values_.size();
  for (std::size_t f = 0; f < model_.fields.size(); ++f) {
    const Field& field = model_.fields[f];
    const std::size_t points = model_.points_of(field).key.size();
    build_scales(field.level);
    for (std::int64_t layer = 0; layer < field.layers; ++layer) {
      const std::span<const double> samples =
          in_cells(field.level, std::span(model_.values[f]).subspan(layer * points, points));
      const std::span sums = std::span(sums_[f]).subspan(layer * cells, cells);
      const std::span counts = std::span(counts_[f]).subspan(layer * cells, cells);
      if (field.instantaneous) {
        std::ranges::copy(samples, sums.begin());
        std::ranges::fill(counts, 1);
        continue;
      }
      for (std::size_t cell = 0; cell < cells; ++cell) {
        if (samples[cell] == missing) continue;
        sums[cell] += samples[cell];
        ++counts[cell];
      }
    }
  }
}

std::vector<std::vector<double>> PlainLoop::means() const {
  std::vector<std::vector<double>> means = sums_;
  for (std::size_t f = 0; f < means.size(); ++f) {
    for (std::size_t i = 0; i < means[f].size(); ++i) {
      means[f][i] = counts_[f][i] == 0 ? missing : means[f][i] / counts_[f][i];
    }
  }
  return means;
}

}  // namespace landio::bench
