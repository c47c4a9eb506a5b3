#include "history/regroup/remap.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/vectorised.hpp"
#include "decomp/messages.hpp"

namespace landio {
namespace {

// The maps that are summed side by side.
constexpr std::int64_t lanes = 8;

// One value for each cell: every `stride`-th point of a plane, from `offset` on.
struct Layer {
  const Sums* from;
  Sums* to;
  std::int64_t plane;
  std::int64_t offset;
  std::int64_t stride;
};

// `values` holds `width` numbers for each cell that arrived, of which the first are the layers'.
LANDIO_VECTORISED void multiply(const MatrixPart& matrix, const double* values, std::int64_t width,
                                std::span<const Layer> layers) {
  for (std::int64_t row = 0; row + 1 < std::ssize(matrix.starts); ++row) {
    std::array<double, lanes> sum{};
    std::array<double, lanes> total{};
    for (std::size_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
      const double* x = values + matrix.terms[k].place * width;
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        const double weight = x[lane] == missing ? 0 : matrix.terms[k].weight;
        sum[lane] += weight * x[lane];
        total[lane] += weight;
      }
    }
    for (std::size_t lane = 0; lane < layers.size(); ++lane) {
      if (total[lane] == 0) continue;
      const auto& [from, to, plane, offset, stride] = layers[lane];
      const std::int64_t at = plane * to->points + row * stride + offset;
      to->value[at] = sum[lane] / total[lane];
      to->count[at] = 1;
    }
  }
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

  void run(std::span<const Layer> layers) {
    for_each_group(layers, width_, [&](std::span<const Layer> batch, std::int64_t) {
      for_each_group(batch, lanes, [&](auto group, std::int64_t first) { pack(group, first); });
      exchange_messages(bridge_.comm(), sends_, receives_);
      if (incoming_.empty()) return;
      for_each_group(batch, lanes, [&](auto group, std::int64_t first) {
        multiply(matrix_, &incoming_[first], width_, group);
      });
    });
  }

 private:
  template <class Visit>
  static void for_each_group(std::span<const Layer> layers, std::int64_t size, const Visit& visit) {
    for (std::int64_t first = 0; first < std::ssize(layers); first += size) {
      visit(layers.subspan(first, std::min(size, std::ssize(layers) - first)), first);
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
      finishing(*layer.from, ValueType::float64)(layer.plane, {points_},
                                                 finished_.data() + lane * cells);
    }
    for (std::int64_t cell = 0; cell < cells; ++cell) {
      for (std::int64_t lane = 0; lane < lanes; ++lane)
        outgoing_[cell * width_ + first + lane] = finished_[lane * cells + cell];
    }
  }

  Bridge& bridge_;
  const MatrixPart& matrix_;
  std::int64_t width_;            ///< Layers in a batch; the same on all ranks.
  std::vector<double> outgoing_;  ///< Both as [cell][layer].
  std::vector<double> incoming_;
  std::vector<Message> sends_;
  std::vector<Message> receives_;
  std::vector<LocalIndex> points_;
  std::vector<double> finished_;  ///< As [lane][cell].
};

}  // namespace

Frame remapped(Bridge& bridge, const Stream& stream, Frame& frame) {
  const Stopwatch watch(bridge.meters.exchange);
  const Regridding& grid = *stream.footprint.regridding;
  // The copy takes all but the values.
  TapeSums sums = std::exchange(frame.sums, {});
  TapeSums constants = std::exchange(frame.constants, {});
  Frame result = frame;
  frame.sums = std::move(sums);
  frame.constants = std::move(constants);

  std::vector<Layer> layers;
  const auto add = [&](std::span<const Product> products, const TapeSums& from, TapeSums& to) {
    to.reserve(from.size());
    for (std::size_t p = 0; p < from.size(); ++p) {
      const DistributionPtr& where = products[p].space->in_history.where;
      if (!where) {
        to.push_back(from[p]);
        continue;
      }
      const std::int64_t planes = products[p].planes();
      const std::int64_t per_cell = where->size / grid.shape.targets;
      to.emplace_back(Reduction::Kind::instant, std::ssize(where->positions), planes);
      for (std::int64_t layer = 0; layer < planes * per_cell; ++layer) {
        layers.push_back({&from[p], &to.back(), layer / per_cell, layer % per_cell, per_cell});
      }
    }
  };
  add(stream.products, frame.sums, result.sums);
  add(stream.constants, frame.constants, result.constants);
  Remapper(bridge, grid.matrix).run(layers);
  return result;
}

}  // namespace landio
