#pragma once

#include <map>
#include <vector>

#include "history/context.hpp"
#include "history/derive/arithmetic.hpp"
#include "history/plan/stream.hpp"
#include "history/sample/sampler.hpp"

namespace landio {

/// A daily statistic in the making, which a checkpoint must keep.
struct DaySoFar {
  const Term* term;
  const Space* space;
  Sums sums;
};

/// By the term and its space, in an order that is the same on all ranks.
using Days = std::map<std::pair<std::size_t, std::string>, DaySoFar>;
/// The stream's, before any sample.
Days new_days(const Stream& stream);
/// The memory that a term takes for each point of its space.
std::int64_t bytes_per_point(const Stream& stream, std::size_t index);

/// Evaluates a stream's defined fields on the points of one space. It keeps the operands' samples,
/// and then computes all terms tile by tile, in the cache. It never communicates.
class Deriver {
 public:
  /// All arguments must outlive it. `like` is a product on that space.
  Deriver(const HistoryContext& context, const Stream& stream, const Product& like, Days& days);
  Deriver(const Deriver&) = delete;
  Deriver& operator=(const Deriver&) = delete;

  void add(const Product& product, Sampler& sampler, Receiver& receiver);
  /// Comes before the sampler's pass, once the receivers know whether they listen.
  void begin_step(std::int64_t nstep);
  /// After the pass.
  void derive();

 private:
  struct Node final : Receiver {
    const Term* term = nullptr;
    std::vector<Node*> arguments;
    std::vector<Receiver*> receivers;
    DaySoFar* day = nullptr;
    bool is_sampled = false;   ///< Then it holds every tile, and otherwise the one at hand.
    std::int64_t repeats = 1;  ///< Of each sample: a coarser operand's stands for every type.
    bool is_needed = false;    ///< At this step.
    std::vector<Tile> values;
    std::vector<Tile> cover;

    [[nodiscard]] bool is_listening() const override { return is_needed; }
    [[nodiscard]] bool needs_cover() const override { return !cover.empty(); }
    void take_plane(const Samples& samples) override;
    [[nodiscard]] TilePlanes planes_on(std::int64_t tile);
  };

  void add_node(std::size_t index, Sampler& sampler);
  void fill_with_global(Node& node) const;
  void add_to_day(Node& node, std::int64_t tile, int points) const;

  HistoryContext context_;
  const Stream& stream_;
  const Product& like_;
  Days& days_;
  Kernels kernels_ = best_kernels();
  std::map<std::size_t, Node> nodes_;  ///< By the term's index, so arguments come first.
  bool is_in_a_day_ = false;
  bool ends_day_ = false;
};

}  // namespace landio
