#pragma once

#include <map>
#include <vector>

#include "history/context.hpp"
#include "history/derive/arithmetic.hpp"
#include "history/derive/days.hpp"
#include "history/plan/tape_plan.hpp"
#include "history/sample/sampler.hpp"

namespace landio {

/// The memory that a derivation takes for each point of its space.
std::int64_t bytes_per_point(const TapePlan& plan, const Derivation& derivation);

/// Evaluates a tape's defined fields on the points of one space. It keeps the operands' samples,
/// and then computes all terms tile by tile, in the cache. It never communicates.
class Deriver {
 public:
  /// All arguments must outlive it.
  Deriver(const HistoryContext& context, const TapePlan& plan, const Derivation& derivation,
          Days& days, Sampler& sampler);
  Deriver(const Deriver&) = delete;
  Deriver& operator=(const Deriver&) = delete;

  void add(std::size_t term, Receiver& receiver) { nodes_.at(term).receivers.push_back(&receiver); }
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
    bool is_coarser = false;
    bool is_needed = false;  ///< At this step.
    bool is_idle = false;    ///< It rests on a daily value, and this step has none.
    std::vector<Tile> values;
    std::vector<Tile> shares;
    std::vector<Tile> amounts;  ///< Always of the tile at hand.

    [[nodiscard]] bool is_listening() const override { return is_needed; }
    [[nodiscard]] bool needs_shares() const override { return !shares.empty(); }
    void take_plane(const Samples& samples) override;
    [[nodiscard]] TilePlanes planes_on(std::int64_t tile);
    [[nodiscard]] bool has_idle_arguments() const;
  };

  void set_up(Node& node, const Term& term, bool has_shares, Sampler& sampler);
  void fill_with_global(Node& node) const;
  void place_in_cell(Node& node, std::int64_t tile, int points) const;
  void evaluate(Node& node, std::int64_t tile, int points) const;
  [[nodiscard]] const Tile& extent_on(std::int64_t tile) const;

  HistoryContext context_;
  const TapePlan& plan_;
  const Derivation& derivation_;
  std::map<std::size_t, Node> nodes_;  ///< By the term's index, so arguments come first.
  /// The share of the cell's land that each point has, unless the points are cells.
  Term extent_term_;
  Node extent_;
  std::vector<double> landfrac_;  ///< For the operand of that name, if the host has none.
  FieldSource landfrac_source_;
  bool is_in_a_day_ = false;
  bool ends_day_ = false;
};

}  // namespace landio
