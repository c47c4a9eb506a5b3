#include "history/derive/days.hpp"

#include <algorithm>
#include <utility>

namespace landio {
namespace {

std::int64_t place_in(const Sums& sums, std::int64_t plane, std::int64_t tile) {
  return plane * sums.points + tile * tile_points;
}

void add_plane(Sums& sums, std::int64_t at, const Tile& samples, int points) {
  best_kernels().accumulate(sums.kind, samples.data(),
                            {&sums.value[at], nullptr, &sums.count[at], nullptr, points});
}

void take_plane(Sums& sums, std::int64_t at, double otherwise, Tile& out, int points) {
  for (int i = 0; i < points; ++i) {
    const reductions::State day{std::exchange(sums.value[at + i], 0), 0,
                                std::exchange(sums.count[at + i], 0), 0};
    out[i] = day.count == 0
                 ? otherwise
                 : with_reduction(sums.kind, [&](auto rule) { return rule.result(day); });
  }
}

}  // namespace

std::optional<Reduction::Kind> daily_reduction(Op op) {
  if (op == Op::daily_mean) return Reduction::Kind::mean;
  if (op == Op::daily_min) return Reduction::Kind::minimum;
  if (op == Op::daily_max) return Reduction::Kind::maximum;
  if (op == Op::daily_sum) return Reduction::Kind::sum;
  return std::nullopt;
}

void DaySoFar::add(const TilePlanes& samples, std::int64_t tile, int points) {
  for (std::int64_t k = 0; k < samples.count; ++k) {
    const std::int64_t at = place_in(sums, k, tile);
    add_plane(sums, at, samples.values[k], points);
    if (!shares) continue;
    Tile of_valid;
    for (int i = 0; i < points; ++i) {
      of_valid[i] = samples.values[k][i] != missing ? samples.shares[k][i] : missing;
    }
    add_plane(*shares, at, of_valid, points);
  }
}

void DaySoFar::take(const TilePlanes& result, std::int64_t tile, int points) {
  for (std::int64_t k = 0; k < result.count; ++k) {
    const std::int64_t at = place_in(sums, k, tile);
    take_plane(sums, at, missing, result.values[k], points);
    if (shares) take_plane(*shares, at, 0, result.shares[k], points);
  }
}

Days::key_type day_key(std::size_t term, const Space& space) {
  return {term, space.in_checkpoint.dimensions.front().name};
}

Days new_days(const TapePlan& plan, std::int64_t nstep) {
  Days days;
  for (const Derivation& derivation : plan.derivations) {
    const Space& space = *derivation.space;
    for (const auto& [index, has_shares] : derivation.terms) {
      const Term& term = plan.formulas->terms[index];
      const auto kind = daily_reduction(term.op);
      if (!kind) continue;
      DaySoFar day{&term, &space, Sums(*kind, space.points, term.planes), std::nullopt,
                   std::max<std::int64_t>(nstep, 0)};
      if (has_shares) day.shares.emplace(Reduction::Kind::mean, space.points, term.planes);
      days.emplace(day_key(index, space), std::move(day));
    }
  }
  return days;
}

}  // namespace landio
