#pragma once

#include <deque>
#include <map>
#include <vector>

#include "history/context.hpp"
#include "history/reduce/accumulator.hpp"
#include "history/reduce/exact_sums.hpp"

namespace landio {

/// Reduces each step's samples over the cells, for a tape with `hist_reduce`. The partial sums of
/// many steps wait, and are then added over the ranks together and handed to the accumulator.
class Totals {
 public:
  /// All arguments must outlive it.
  Totals(const HistoryContext& context, const TapePlan& plan, Accumulator& accumulator);
  Totals(const Totals&) = delete;
  Totals& operator=(const Totals&) = delete;

  /// The memory that the waiting sums take on each rank.
  static std::int64_t bytes_for(const TapePlan& plan);

  [[nodiscard]] Receiver& receiver_of(std::size_t product) { return slots_[product]; }
  /// Before each step. Only this may fail.
  void prepare();
  /// As the accumulator's, which must have been told already.
  void begin_step(std::int64_t nstep, bool opens, bool closes) {
    steps_.push_back({nstep, opens, closes});
  }
  /// Whether the steps cannot wait any longer. The same on all ranks.
  [[nodiscard]] bool is_due() const;
  /// Collective, if any step waits.
  void settle();

 private:
  struct Step {
    std::int64_t nstep;
    bool opens;
    bool closes;
    std::vector<std::size_t> passed_over{};  ///< The products that have no value due.
  };
  /// A tile's points, sorted by the result that they count in: their type and their zone.
  struct TileOrder {
    std::vector<std::uint8_t> points;
    std::vector<std::pair<std::int64_t, int>> runs;  ///< A result, and how many points follow.
  };
  struct Grouping {
    std::vector<double> land_area;  ///< Per point, in m^2.
    std::vector<TileOrder> tiles;
  };
  struct Slot final : Receiver {
    Slot(Totals& its_owner, std::size_t its_index) : owner(its_owner), index(its_index) {}
    [[nodiscard]] bool is_listening() const override;
    [[nodiscard]] bool needs_shares() const override { return true; }
    void pass_over_step() override { owner.steps_.back().passed_over.push_back(index); }
    void take_plane(const Samples& samples) override;

    Totals& owner;
    std::size_t index;
    const Grouping* grouping = nullptr;
  };

  [[nodiscard]] Grouping group(const Space& space, const std::vector<double>& landfrac) const;

  HistoryContext context_;
  const TapePlan& plan_;
  Accumulator& accumulator_;
  std::deque<Slot> slots_;
  std::map<const Space*, Grouping> groupings_;
  std::vector<std::int64_t> firsts_;  ///< Per product its first sum within a step, and the end.
  std::vector<Step> steps_;
  ExactSums sums_;
  std::vector<double> results_;
  std::vector<double> areas_;  ///< Of the means, in m^2.
};

}  // namespace landio
