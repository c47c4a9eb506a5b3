#include "history/sample/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/calendar.hpp"
#include "core/no_traps.hpp"

namespace landio {
namespace {

bool is_wanted(const Sampler::Consumer& consumer, std::span<const Sampler::Turn> turns) {
  return consumer.reduction.kind != Reduction::Kind::instant || turns[consumer.tape].closes;
}

// The weights of the last sample and of this one. They are 0 unless this step passed the target.
std::pair<std::int32_t, std::int32_t> local_time_weights(double lon, int second_of_day, int target,
                                                         std::int64_t dt) {
  const double east = lon - 360 * std::floor(lon / 360);
  const auto local = static_cast<std::int64_t>(second_of_day + 240 * east);
  const std::int64_t since = (local - target + seconds_per_day) % seconds_per_day;
  if (since >= dt) return {0, 0};
  return {since, dt - since};
}

}  // namespace

// One step's work on one group, cut into blocks of planes that are independent of each other.
class Sampler::Pass {
 public:
  Pass(const Sampler& sampler, const Group& group, std::span<const Turn> turns)
      : kernels_(sampler.kernels_),
        group_(group),
        turns_(turns),
        averages_(group.rule.source != group.rule.target),
        all_cells_(group.rule.source == Level::gridcell &&
                   group.selection == &sampler.model_.hierarchy.all) {
    for (const Feed& feed : group.feeds) {
      const auto wanted = [&](const Consumer& consumer) { return is_wanted(consumer, turns); };
      if (std::none_of(feed.consumers.begin(), feed.consumers.end(), wanted)) continue;
      for (std::int64_t plane = 0; plane < plane_count(feed.source->values); ++plane) {
        if (!joins_last_block(*feed.source)) block_starts_.push_back(planes_.size());
        planes_.push_back({&feed, plane});
      }
    }
    block_starts_.push_back(planes_.size());
  }

  [[nodiscard]] std::int64_t blocks() const { return std::ssize(block_starts_) - 1; }

  void run(std::int64_t block) const {
    const auto planes = std::span(planes_).subspan(block_starts_[block],
                                                   block_starts_[block + 1] - block_starts_[block]);
    const FieldSource& source = *planes.front().feed->source;
    PlaneBlock input{{}, source.values.stride()};
    for (std::size_t lane = 0; lane < block_planes; ++lane) {
      const FeedPlane& plane = planes[std::min(lane, planes.size() - 1)];
      input.data[lane] = plane_of(plane.feed->source->values, plane.plane).data;
    }
    const bool in_place = all_cells_ && source.is_plain() && input.stride == sizeof(double);

    alignas(64) std::array<Tile, block_planes> tiles;
    const auto targets = std::ssize((*group_.selection)[group_.rule.target]->members);
    for (std::int64_t next = 0; next < targets; next += tile_points) {
      const auto begin = static_cast<LocalIndex>(next);
      const auto points = static_cast<int>(std::min<std::int64_t>(tile_points, targets - begin));
      if (in_place) {
        feed(planes.front(), reinterpret_cast<const double*>(input.data[0]) + begin, begin, points);
        continue;
      }
      if (averages_ && source.is_plain()) {
        kernels_.average(group_.stencil, input, next / tile_points, points, tiles.data());
      } else if (source.is_share) {
        add_shares(source, group_.stencil, next / tile_points, tiles[0]);
      } else {
        (averages_ ? average_any : pick_any)(source, planes.front().plane, group_.stencil,
                                             next / tile_points, tiles[0]);
      }
      for (std::size_t p = 0; p < planes.size(); ++p)
        feed(planes[p], tiles[p].data(), begin, points);
    }
  }

 private:
  [[nodiscard]] bool joins_last_block(const FieldSource& source) const {
    if (!averages_ || planes_.empty() || planes_.size() - block_starts_.back() == block_planes)
      return false;
    const FieldSource& last = *planes_.back().feed->source;
    return source.is_plain() && last.is_plain() && source.values.stride() == last.values.stride();
  }

  void feed(const FeedPlane& plane, const double* samples, LocalIndex begin, int points) const {
    for (const Consumer& consumer : plane.feed->consumers) {
      if (!is_wanted(consumer, turns_)) continue;
      const Turn& turn = turns_[consumer.tape];
      Sums& sums = (*turn.sums)[consumer.slot];
      const std::int64_t at = plane.plane * sums.points + begin;
      SumsTile tile{&sums.value[at], sums.squares.empty() ? nullptr : &sums.squares[at],
                    &sums.count[at], nullptr, points};
      // Clearing here, in the cache, saves a pass over all sums after each record.
      if (turn.opens || sums.kind == Reduction::Kind::instant) {
        std::fill_n(tile.value, points, 0);
        std::fill_n(tile.count, points, 0);
        if (tile.squares != nullptr) std::fill_n(tile.squares, points, 0);
      }
      if (sums.kind == Reduction::Kind::local_time) {
        const Interpolation& weights =
            group_.local_time_weights.at(consumer.reduction.local_second);
        double* last = &(*turn.last_samples)[consumer.slot][at];
        tile.sample_weights = &weights.last[begin];
        kernels_.accumulate(sums.kind, last, tile);
        std::copy_n(samples, points, last);
        tile.sample_weights = &weights.now[begin];
      }
      kernels_.accumulate(sums.kind, samples, tile);
    }
  }

  const Kernels& kernels_;
  const Group& group_;
  std::span<const Turn> turns_;
  bool averages_;
  bool all_cells_;
  std::vector<FeedPlane> planes_;
  std::vector<std::size_t> block_starts_;
};

void Sampler::add(const FieldInfo& info, const FieldSource& source, const Selection& selection,
                  Level target, const Consumer& consumer) {
  AveragingRule rule{info.level, target, {}, {}};
  if (target == Level::gridcell) rule.landunit_types = landunit_types_of(info.landunit_mask);
  if (target < Level::column) rule.column_scale = source.column_scale;
  const auto found = std::find_if(groups_.begin(), groups_.end(), [&](const Group& group) {
    return group.selection == &selection && group.rule.same_as(rule);
  });
  Group& group = found != groups_.end() ? *found : groups_.emplace_back(Group{rule, &selection});
  group.stencil.scale_first = rule.column_scale.given() && model_.settings.elm_conventions;
  const auto [entry, is_new] = group.feed_of.emplace(&source, group.feeds.size());
  if (is_new) group.feeds.push_back({&source, {}});
  group.feeds[entry->second].consumers.push_back(consumer);
  if (consumer.reduction.kind == Reduction::Kind::local_time) {
    const std::vector<std::int32_t> zeros(selection[target]->members.size());
    group.local_time_weights[consumer.reduction.local_second] = {zeros, zeros};
  }
}

void Sampler::prepare(Group& group, int second_of_day) const {
  const Hierarchy& hierarchy = model_.hierarchy;
  if (group.weights_version != weights_.version) {
    group.stencil.rebuild(group.rule, hierarchy, *group.selection, weights_);
    group.weights_version = weights_.version;
  }
  if (group.rule.column_scale.given()) group.stencil.rescale(group.rule, hierarchy);
  const auto& members = (*group.selection)[group.rule.target]->members;
  for (auto& [target, weights] : group.local_time_weights) {
    for (std::size_t m = 0; m < members.size(); ++m) {
      const double lon = hierarchy.grid.lon[hierarchy.levels[group.rule.target]->cell[members[m]]];
      std::tie(weights.last[m], weights.now[m]) =
          local_time_weights(lon, second_of_day, target, model_.clock.dt.count());
    }
  }
}

void Sampler::sample(std::span<const Turn> turns, int second_of_day) {
  for (Group& group : groups_) {
    const Pass pass(*this, group, turns);
    if (pass.blocks() == 0) continue;
    prepare(group, second_of_day);
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
    for (std::int64_t block = 0; block < pass.blocks(); ++block) {
#ifdef _OPENMP
      const NoTraps in_this_thread;
#endif
      pass.run(block);
    }
  }
}

}  // namespace landio
