#include "history/remap/remap.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/vectorised.hpp"

namespace landio {
namespace {

// The numbers of each cell that travel and are summed side by side: a group of layers' values.
// For layers with shares, the first half has the values and the second their shares.
constexpr std::int64_t lanes = 8;

constexpr std::int64_t layers_per_group(bool with_shares) {
  return with_shares ? lanes / 2 : lanes;
}

// One value for each cell: every `stride`-th point of a plane, from `offset` on.
struct Layer {
  const Sums* from;
  Sums* to;
  std::int64_t plane;
  std::int64_t offset;
  std::int64_t stride;
  bool is_per_cell;  // It then travels without its land fraction, and takes the target's.

  [[nodiscard]] std::int64_t place_of(std::int64_t row) const {
    return plane * to->points + row * stride + offset;
  }
};

// `values` holds `width` numbers for each cell that arrived, of which the first are the group's.
template <bool with_shares>
LANDIO_VECTORISED void multiply(const MatrixPart& matrix, const double* values, std::int64_t width,
                                std::span<const Layer> layers) {
  constexpr std::int64_t count = layers_per_group(with_shares);
  for (std::int64_t row = 0; row + 1 < std::ssize(matrix.starts); ++row) {
    std::array<double, count> sum{};
    std::array<double, count> total{};
    for (std::size_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
      const double* x = values + matrix.terms[k].place * width;
      for (std::int64_t lane = 0; lane < count; ++lane) {
        double weight = x[lane] == missing ? 0 : matrix.terms[k].weight;
        if constexpr (with_shares) weight *= x[count + lane];
        sum[lane] += weight * x[lane];
        total[lane] += weight;
      }
    }
    for (std::size_t lane = 0; lane < layers.size(); ++lane) {
      if (total[lane] == 0) continue;
      const Layer& layer = layers[lane];
      layer.to->value[layer.place_of(row)] = sum[lane] / total[lane];
      layer.to->count[layer.place_of(row)] = 1;
    }
  }
}

// Negative weights are made for sources that all count alike. Elsewhere the mean could be anything.
void keep_within_sources(const MatrixPart& matrix, const double* values, std::int64_t width,
                         const Layer& layer) {
  for (const auto& [row, is_all_land] : matrix.signed_rows) {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    bool is_whole = is_all_land && !layer.from->has_shares;
    for (std::size_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
      const double x = values[matrix.terms[k].place * width];
      is_whole = is_whole && x != missing;
      if (x == missing) continue;
      least = std::min(least, x);
      most = std::max(most, x);
    }
    double& mean = layer.to->value[layer.place_of(row)];
    if (!is_whole && least <= most) mean = std::clamp(mean, least, most);
  }
}

void multiply_by_landfrac(const Regridding& grid, const Layer& layer) {
  for (std::int64_t row = 0; const std::int64_t target : grid.land->positions)
    layer.to->value[layer.place_of(row++)] *= grid.landfrac[target - grid.stretch->positions[0]];
}

// Takes batches of layers to the ranks that have their targets, and sums them there.
class Remapper {
 public:
  Remapper(Bridge& bridge, const MatrixPart& matrix)
      : bridge_(bridge),
        matrix_(matrix),
        width_(lanes * std::clamp<std::int64_t>(
                           bridge.batch_bytes() / (8 * lanes * matrix.most_cells), 1, 64)),
        sends_(messages_for(matrix.sends, outgoing_)),
        receives_(messages_for(matrix.receives, incoming_)),
        points_(matrix.sent_cells.size()),
        finished_(lanes * points_.size()) {}

  void run(std::span<const Layer> layers, bool with_shares) {
    const std::int64_t size = layers_per_group(with_shares);
    for_each_group(layers, width_ / lanes * size, [&](std::span<const Layer> batch, std::int64_t) {
      for_each_group(batch, size, [&](auto group, std::int64_t g) { pack(group, g * lanes); });
      bridge_.comm().exchange(sends_, receives_);
      if (incoming_.empty()) return;
      for_each_group(batch, size, [&](std::span<const Layer> group, std::int64_t g) {
        const double* values = &incoming_[g * lanes];
        with_shares ? multiply<true>(matrix_, values, width_, group)
                    : multiply<false>(matrix_, values, width_, group);
        for (const Layer& layer : group) keep_within_sources(matrix_, values++, width_, layer);
      });
    });
  }

 private:
  template <class Visit>
  static void for_each_group(std::span<const Layer> layers, std::int64_t size, const Visit& visit) {
    for (std::int64_t first = 0; first < std::ssize(layers); first += size) {
      visit(layers.subspan(first, std::min(size, std::ssize(layers) - first)), first / size);
    }
  }

  std::vector<Message> messages_for(std::span<const MatrixPart::Peer> peers,
                                    std::vector<double>& buffer) const {
    std::int64_t cells = 0;
    for (const auto& peer : peers) cells += peer.cells;
    buffer.resize(cells * width_);
    std::vector<Message> messages;
    char* next = reinterpret_cast<char*>(buffer.data());
    for (const auto& peer : peers) {
      messages.push_back({peer.rank, next, static_cast<int>(peer.cells * width_ * 8)});
      next += messages.back().bytes;
    }
    return messages;
  }

  void pack(std::span<const Layer> group, std::int64_t first) {
    const std::int64_t cells = std::ssize(points_);
    for (std::int64_t lane = 0; lane < std::ssize(group); ++lane) {
      const Layer& layer = group[lane];
      std::ranges::transform(matrix_.sent_cells, points_.begin(), [&](LocalIndex cell) {
        return static_cast<LocalIndex>(cell * layer.stride + layer.offset);
      });
      Finishing{ValueType::float64}.pack(*layer.from, layer.plane, {points_},
                                         finished_.data() + lane * cells);
      for (std::int64_t cell = 0; layer.is_per_cell && cell < cells; ++cell) {
        double& value = finished_[lane * cells + cell];
        if (value != missing) value /= matrix_.sent_landfrac[cell];
      }
      for (std::int64_t cell = 0; layer.from->has_shares && cell < cells; ++cell) {
        finished_[(lanes / 2 + lane) * cells + cell] =
            layer.from->shares[layer.plane * layer.from->points + points_[cell]];
      }
    }
    for (std::int64_t cell = 0; cell < cells; ++cell) {
      for (std::int64_t lane = 0; lane < lanes; ++lane)
        outgoing_[cell * width_ + first + lane] = finished_[lane * cells + cell];
    }
  }

  Bridge& bridge_;
  const MatrixPart& matrix_;
  std::int64_t width_;            ///< Lanes in a batch; the same on all ranks.
  std::vector<double> outgoing_;  ///< Both as [cell][lane].
  std::vector<double> incoming_;
  std::vector<Message> sends_;
  std::vector<Message> receives_;
  std::vector<LocalIndex> points_;
  std::vector<double> finished_;  ///< As [lane][cell].
};

}  // namespace

Frame remapped(Bridge& bridge, const TapePlan& plan, Frame& frame) {
  const Stopwatch watch(bridge.meters.exchange);
  const Regridding& grid = *plan.tape_grid.regridding;
  // The copy takes all but the values.
  TapeSums sums = std::exchange(frame.sums, {});
  TapeSums constants = std::exchange(frame.constants, {});
  Frame result = frame;
  frame.sums = std::move(sums);
  frame.constants = std::move(constants);

  std::vector<Layer> plain;
  std::vector<Layer> with_shares;
  const auto add = [&](std::span<const Product> products, const TapeSums& from, TapeSums& to) {
    to.reserve(from.size());
    for (std::size_t p = 0; p < from.size(); ++p) {
      const DistributionPtr& where = products[p].space->in_history.where;
      if (!where) {
        to.push_back(from[p]);
        continue;
      }
      const std::int64_t planes = products[p].planes();
      const std::int64_t types = where->size / grid.shape.targets;
      const auto& term = products[p].term;
      const bool is_per_cell = term && plan.formulas->terms[*term].is_per_cell;
      to.emplace_back(Reduction::Kind::instant, std::ssize(where->positions), planes);
      for (std::int64_t layer = 0; layer < planes * types; ++layer) {
        (from[p].has_shares ? with_shares : plain)
            .push_back({&from[p], &to.back(), layer / types, layer % types, types, is_per_cell});
      }
    }
  };
  add(plan.products, frame.sums, result.sums);
  add(plan.constants, frame.constants, result.constants);
  Remapper remapper(bridge, grid.matrix);
  remapper.run(plain, false);
  remapper.run(with_shares, true);
  for (const auto* layers : {&plain, &with_shares}) {
    for (const Layer& layer : *layers) {
      if (layer.is_per_cell) multiply_by_landfrac(grid, layer);
    }
  }
  return result;
}

}  // namespace landio
