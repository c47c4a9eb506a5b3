#include "history/reduce/totals.hpp"

#include <algorithm>
#include <numeric>

#include "core/vectorised.hpp"
#include "history/sample/land_fraction.hpp"

namespace landio {
namespace {

// A mean has a second sum, of the areas.
int sums_per_result(const Product& product) {
  return product.over_cells == OverCells::total ? 1 : 2;
}

std::int64_t results_per_plane(const TapePlan& plan, const Space& sampled) {
  const bool zonal = plan.settings.over_cells == OverCells::zonal_mean;
  return sampled.types * (zonal ? std::ssize(plan.tape_grid.lat_axis) : 1);
}

std::vector<std::int64_t> first_sums(const TapePlan& plan) {
  std::vector<std::int64_t> firsts{0};
  for (const Product& product : plan.products) {
    std::int64_t sums = sums_per_result(product) * results_per_plane(plan, *product.sampled);
    for (const auto& axis : product.field.axes) sums *= plan.axis(axis).size;
    firsts.push_back(firsts.back() + sums);
  }
  return firsts;
}

std::int64_t steps_per_batch(std::int64_t sums_per_step) {
  constexpr std::int64_t batch_bytes = 8 << 20;
  return std::clamp<std::int64_t>(batch_bytes / ExactSums::bytes_per_sum / sums_per_step, 4, 1024);
}

// Gives each point the area that it covers and its amount there, both 0 if it does not count.
LANDIO_VECTORISED void weigh(const Samples& samples, const double* __restrict land_area,
                             double* __restrict areas, double* __restrict amounts) {
  const double* values = samples.values;
  const double* shares = samples.shares;
  for (int i = 0, count = samples.count; i < count; ++i) {
    const double area = shares[i] * land_area[i];
    const double amount = values[i] * area;
    const bool counts = (values[i] != missing) & (area > 0);
    areas[i] = counts ? area : 0;
    amounts[i] = counts ? amount : 0;
  }
}

LANDIO_VECTORISED void weigh_amounts(const Samples& samples, const double* __restrict land_area,
                                     double* __restrict amounts) {
  const double* per_area = samples.amounts;
  for (int i = 0, count = samples.count; i < count; ++i) {
    const double amount = per_area[i] * land_area[i];
    amounts[i] = land_area[i] > 0 ? amount : 0;
  }
}

}  // namespace

bool Totals::Slot::is_listening() const {
  return owner.accumulator_.receiver_of(index).is_listening();
}

void Totals::Slot::take_plane(const Samples& samples) {
  const Product& product = owner.plan_.products[index];
  const TileOrder& order = grouping->tiles[samples.first / tile_points];
  alignas(64) Tile areas;
  alignas(64) Tile amounts;
  const double* land_area = &grouping->land_area[samples.first];
  if (samples.amounts != nullptr) {
    weigh_amounts(samples, land_area, amounts.data());
  } else {
    weigh(samples, land_area, areas.data(), amounts.data());
  }
  const int sums = sums_per_result(product);
  const std::array parts{&amounts, &areas};
  for (int part = 0; order.runs.size() > 1 && part < sums; ++part) {
    Tile& tile = *parts.at(part);
    const Tile unsorted = tile;
    for (int i = 0; i < samples.count; ++i) tile[i] = unsorted[order.points[i]];
  }
  const std::int64_t first =
      (std::ssize(owner.steps_) - 1) * owner.firsts_.back() + owner.firsts_[index] +
      samples.plane * results_per_plane(owner.plan_, *product.sampled) * sums;
  std::size_t at = 0;
  for (const auto& [result, count] : order.runs) {
    for (int part = 0; part < sums; ++part) {
      const auto terms = std::span(*parts.at(part)).subspan(at, count);
      if (std::ranges::any_of(terms, [](double term) { return term != 0; }))
        owner.sums_.add(first + result * sums + part, terms);
    }
    at += count;
  }
}

Totals::Totals(const HistoryContext& context, const TapePlan& plan, Accumulator& accumulator)
    : context_(context),
      plan_(plan),
      accumulator_(accumulator),
      firsts_(first_sums(plan)),
      sums_(firsts_.back() * steps_per_batch(firsts_.back())),
      results_(firsts_.back()),
      areas_(firsts_.back()) {
  for (std::size_t p = 0; p < plan.products.size(); ++p) slots_.emplace_back(*this, p);
}

std::int64_t Totals::bytes_for(const TapePlan& plan) {
  const std::int64_t sums = first_sums(plan).back();
  return sums * steps_per_batch(sums) * ExactSums::bytes_per_sum;
}

Totals::Grouping Totals::group(const Space& space, const std::vector<double>& landfrac) const {
  constexpr double m2_per_km2 = 1e6;
  const auto& cells = plan_.selection()[Level::gridcell]->members;
  const TapeGrid& tape_grid = plan_.tape_grid;
  const std::int64_t zones = results_per_plane(plan_, space) / space.types;
  Grouping grouping;
  std::vector<std::int64_t> results;
  for (std::size_t m = 0; m < cells.size(); ++m) {
    const double area = (*context_.model.hierarchy.grid.area)[cells[m]] * m2_per_km2;
    grouping.land_area.insert(grouping.land_area.end(), space.types, area * landfrac[cells[m]]);
    const std::int64_t zone =
        zones > 1 ? tape_grid.map->positions[m] / std::ssize(tape_grid.lon_axis) : 0;
    for (std::int64_t type = 0; type < space.types; ++type) results.push_back(type * zones + zone);
  }
  for (std::int64_t first = 0; first < space.points; first += tile_points) {
    auto& [points, runs] = grouping.tiles.emplace_back();
    points.resize(std::min<std::int64_t>(tile_points, space.points - first));
    std::iota(points.begin(), points.end(), 0);
    std::ranges::sort(points, {}, [&](int point) { return results[first + point]; });
    for (const int point : points) {
      const std::int64_t result = results[first + point];
      if (runs.empty() || runs.back().first != result) runs.emplace_back(result, 0);
      ++runs.back().second;
    }
  }
  return grouping;
}

// Not in the constructor, since the host may fill its constant `landfrac` after start.
void Totals::prepare() {
  if (!groupings_.empty()) return;
  const std::vector<double> landfrac = land_fractions(context_);
  for (Slot& slot : slots_) {
    const Space* space = plan_.products[slot.index].sampled;
    if (!groupings_.contains(space)) groupings_[space] = group(*space, landfrac);
    slot.grouping = &groupings_.at(space);
  }
}

bool Totals::is_due() const {
  return !steps_.empty() &&
         (steps_.back().closes || std::ssize(steps_) == steps_per_batch(firsts_.back()));
}

void Totals::settle() {
  if (steps_.empty()) return;
  sums_.add_over_ranks(context_.comm, steps_.size() * firsts_.back());
  std::size_t next = 0;
  for (const Step& step : steps_) {
    accumulator_.begin_step(step.nstep, step.opens, step.closes);
    std::vector<bool> has_value(slots_.size(), true);
    for (const std::size_t p : step.passed_over) has_value[p] = false;
    for (std::size_t p = 0; p < slots_.size(); ++p) {
      const int sums = sums_per_result(plan_.products[p]);
      const auto count = static_cast<int>((firsts_[p + 1] - firsts_[p]) / sums);
      // A total over no area is 0, and a mean is missing.
      for (int r = 0; r < count; ++r) {
        const double amount = sums_.take(next++).value_or(0);
        areas_[r] = sums > 1 ? sums_.take(next++).value_or(0) : 1;
        results_[r] = areas_[r] > 0 && has_value[p] ? amount / areas_[r] : missing;
      }
      if (slots_[p].is_listening())
        accumulator_.receiver_of(p).take({0, 0, 1, results_.data(), areas_.data(), count});
    }
  }
  steps_.clear();
}

}  // namespace landio
