#include "history/sample/sampler.hpp"

#include <algorithm>

#include "core/no_traps.hpp"

namespace landio {

void Sampler::add(const FieldInfo& info, const FieldSource& source, const Target& target,
                  Receiver& receiver) {
  AveragingRule rule{info.level, target, {}, {}};
  if (target.level == Level::gridcell) rule.landunit_types = landunit_types_of(info.landunit_mask);
  if (target.level < Level::column) rule.column_scale = source.column_scale;
  const auto found = std::find_if(groups_.begin(), groups_.end(),
                                  [&](const Group& group) { return group.rule.same_as(rule); });
  Group& group = found != groups_.end() ? *found : groups_.emplace_back(Group{rule});
  group.stencil.gives_cover = group.stencil.gives_cover || receiver.needs_cover();
  group.stencil.scale_first = rule.column_scale.given() && model_.settings.elm_conventions;
  const auto [entry, is_new] = group.input_of.emplace(&source, group.inputs.size());
  if (is_new) group.inputs.push_back({&source});
  group.inputs[entry->second].receivers.push_back(&receiver);
}

void Sampler::choose_blocks(Group& group) {
  bool changed = false;
  for (Input& input : group.inputs) {
    const bool was_idle = input.listening.empty();
    input.listening.clear();
    std::ranges::copy_if(input.receivers, std::back_inserter(input.listening),
                         &Receiver::is_listening);
    changed = changed || was_idle != input.listening.empty();
  }
  if (!changed) return;
  group.blocks.clear();
  bool has_room = false;
  for (const Input& input : group.inputs) {
    const Array& values = input.source->values;
    const bool shares = input.source->is_plain() && group.rule.averages();
    for (std::int64_t plane = 0; !input.listening.empty() && plane < plane_count(values); ++plane) {
      if (!has_room || !shares || group.blocks.back().memory.stride != values.stride()) {
        group.blocks.push_back({{{}, values.stride()}});
      }
      auto& [memory, planes] = group.blocks.back();
      std::fill(&memory.data[planes.size()], memory.data.end(), plane_of(values, plane).data);
      planes.emplace_back(&input, plane);
      has_room = shares && planes.size() < block_planes;
    }
  }
}

void Sampler::sample(const Group& group, const Block& block) const {
  const auto& [first_input, first_plane] = block.planes.front();
  const FieldSource& source = *first_input->source;
  const bool averages = group.rule.averages();
  const bool in_place = group.rule.source == Level::gridcell &&
                        group.rule.target.selection == &model_.hierarchy.all && source.is_plain() &&
                        block.memory.stride == sizeof(double);
  alignas(64) std::array<Tile, 2 * std::size_t{block_planes}> tiles;  // Values, then covers.
  const auto targets = group.stencil.target_count;
  for (std::int64_t first = 0; first < targets; first += tile_points) {
    const std::size_t tile = first / tile_points;
    const auto points = static_cast<int>(std::min<std::int64_t>(tile_points, targets - first));
    if (averages && source.is_plain()) {
      kernels_.average(group.stencil, block.memory, tile, points, tiles.data());
    } else if (source.is_share) {
      add_shares(source, group.stencil, tile, tiles[0]);
    } else if (averages) {
      tiles[block_planes] = average_any(source, first_plane, group.stencil, tile, tiles[0]);
    } else if (!in_place) {
      pick_any(source, first_plane, group.stencil, tile, tiles[0]);
    }
    for (std::size_t p = 0; p < block.planes.size(); ++p) {
      const Samples samples{
          block.planes[p].second, static_cast<LocalIndex>(first), points,
          in_place ? reinterpret_cast<const double*>(block.memory.data[0]) + first
                   : tiles[p].data(),
          (averages && !source.is_share ? tiles[block_planes + p] : whole_cover).data()};
      for (Receiver* receiver : block.planes[p].first->listening) receiver->take(samples);
    }
  }
}

void Sampler::sample() {
  for (Group& group : groups_) {
    choose_blocks(group);
    if (group.blocks.empty()) continue;
    if (group.weights_version != weights_.version) {
      group.stencil.rebuild(group.rule, model_, weights_);
      group.weights_version = weights_.version;
    }
    if (group.rule.column_scale.given()) group.stencil.rescale(group.rule, model_.hierarchy);
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
    for (std::int64_t block = 0; block < std::ssize(group.blocks); ++block) {
#ifdef _OPENMP
      const NoTraps in_this_thread;
#endif
      sample(group, group.blocks[block]);
    }
  }
}

}  // namespace landio
