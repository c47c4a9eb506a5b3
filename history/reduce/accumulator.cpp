#include "history/reduce/accumulator.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/calendar.hpp"
#include "core/vectorised.hpp"

namespace landio {
namespace {

// The weights of the last sample and of this one. Both count in the step that passes the target,
// unless `samples_stay`.
std::pair<std::int32_t, std::int32_t> local_time_weights(double lon, int second_of_day, int target,
                                                         std::int64_t dt, bool samples_stay) {
  const double east = lon - 360 * std::floor(lon / 360);
  constexpr double degrees_per_second = 15.0 / 3600;
  const auto local = static_cast<std::int64_t>(
      second_of_day + (samples_stay ? east / degrees_per_second : 240 * east));
  const std::int64_t since = (local - target + seconds_per_day) % seconds_per_day;
  if (samples_stay)
    return {0, std::max<std::int64_t>(dt - std::min(since, seconds_per_day - since), 0)};
  if (since >= dt) return {0, 0};
  return {since, dt - since};
}

// So a value that stands for no area counts where no other does, and nowhere else.
double weight_of(double share) {
  constexpr double least = 0x1p-200;
  return std::max(share, least);
}

LANDIO_VECTORISED void add_up_shares(const Samples& samples, double* __restrict sums) {
  for (int i = 0, count = samples.count; i < count; ++i) {
    const double weight = weight_of(samples.shares[i]);
    sums[i] += samples.values[i] != missing ? weight : 0;
  }
}

LANDIO_VECTORISED void add_to_weighted_mean(const Samples& samples, double* __restrict sums,
                                            std::int32_t* __restrict counts) {
  for (int i = 0, count = samples.count; i < count; ++i) {
    const double term = samples.values[i] * weight_of(samples.shares[i]);
    sums[i] += samples.values[i] != missing ? term : 0;
    counts[i] += samples.values[i] != missing ? 1 : 0;
  }
}

}  // namespace

class Accumulator::Slot final : public Receiver {
 public:
  Slot(Accumulator& owner, std::size_t index, std::int64_t bins, const Interpolation* local_time)
      : owner_(owner),
        index_(index),
        bin_values_(std::ssize(owner.sums[index].value) / bins),
        is_instant_(owner.sums[index].kind == Reduction::Kind::instant),
        needs_shares_(owner.sums[index].has_shares),
        local_time_(local_time) {}

  [[nodiscard]] bool is_listening() const override {
    return owner_.samples_ && (!is_instant_ || owner_.closes_);
  }

  [[nodiscard]] bool needs_shares() const override { return needs_shares_; }

  // On a rank with few cells a tile has whole planes, which then count as one.
  void take(const Samples& samples) override {
    if (samples.count != owner_.sums[index_].points || local_time_ != nullptr)
      return Receiver::take(samples);
    take_plane({samples.plane, 0, samples.count * samples.planes, samples.values, samples.shares});
  }

 private:
  void take_plane(const Samples& samples) override {
    Sums& all = owner_.sums[index_];
    const std::int64_t in_bin = samples.plane * all.points + samples.first;
    const auto tile_at = [&](std::int64_t at) {
      return SumsTile{&all.value[at], all.squares.empty() ? nullptr : &all.squares[at],
                      &all.count[at], nullptr, samples.count};
    };
    // Clearing here, in the cache, saves a pass over all sums after each record.
    if (owner_.opens_ || is_instant_) {
      for (std::int64_t at = in_bin; at < std::ssize(all.value); at += bin_values_) {
        const SumsTile old = tile_at(at);
        std::fill_n(old.value, old.points, 0);
        std::fill_n(old.count, old.points, 0);
        if (old.squares != nullptr) std::fill_n(old.squares, old.points, 0);
        if (all.has_shares) std::fill_n(&all.shares[at], old.points, 0);
      }
    }
    const std::int64_t place = owner_.bin_ * bin_values_ + in_bin;
    SumsTile tile = tile_at(place);
    if (all.has_shares) {
      add_up_shares(samples, &all.shares[place]);
      if (all.kind == Reduction::Kind::mean)
        return add_to_weighted_mean(samples, tile.value, tile.count);
    }
    if (local_time_ != nullptr) {
      double* last = &owner_.last_samples[index_][in_bin];
      tile.sample_weights = &local_time_->last[samples.first];
      owner_.kernels_.accumulate(all.kind, last, tile);
      std::copy_n(samples.values, tile.points, last);
      tile.sample_weights = &local_time_->now[samples.first];
    }
    owner_.kernels_.accumulate(all.kind, samples.values, tile);
  }

  Accumulator& owner_;
  std::size_t index_;
  std::int64_t bin_values_;
  bool is_instant_;
  bool needs_shares_;
  const Interpolation* local_time_;
};

Accumulator::Accumulator(const TapePlan& plan, std::span<const Product> products)
    : sums(new_sums(products)), last_samples(products.size()), plan_(plan) {
  for (std::size_t p = 0; p < products.size(); ++p) {
    const Product& product = products[p];
    Interpolation* local_time = nullptr;
    if (product.reduction.kind == Reduction::Kind::local_time) {
      last_samples[p].assign(sums[p].value.size(), missing);
      const std::vector<std::int32_t> zeros(product.space->points);
      local_time = &local_times_[{product.space, product.reduction.local_second}];
      *local_time = {&product, zeros, zeros};
    }
    slots_.emplace_back(*this, p, product.bins, local_time);
  }
}

Accumulator::~Accumulator() = default;

Receiver& Accumulator::receiver_of(std::size_t product) {
  return slots_[product];
}

void Accumulator::begin_step(std::int64_t nstep, bool opens, bool closes) {
  opens_ = opens;
  closes_ = closes;
  samples_ = plan_.timetable.samples(nstep);
  if (!samples_) return;
  bin_ = plan_.timetable.bin_of(nstep);
  const Model& model = plan_.model;
  for (auto& [key, weights] : local_times_) {
    const int second = date_at(model.clock, nstep).second;
    for (LocalIndex p = 0; p < std::ssize(weights.now); ++p) {
      const double lon = model.hierarchy.grid.lon[plan_.cell_of(*weights.product, p)];
      std::tie(weights.last[p], weights.now[p]) =
          local_time_weights(lon, second, key.second, model.clock.dt.count(),
                             plan_.settings.conventions.local_samples_stay);
    }
  }
}

}  // namespace landio
