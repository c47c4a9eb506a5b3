#include "history/sample/sampler.hpp"

#include <algorithm>

#include "core/no_traps.hpp"

namespace landio {

void Sampler::add(const FieldInfo& info, const FieldSource& source, const Target& target,
                  Receiver& receiver) {
  AveragingRule rule{info.level, target, {}, {}, source.is_share};
  if (target.level == Level::gridcell) rule.landunit_types = landunit_types_of(info.landunit_mask);
  if (target.level < Level::column) rule.column_scale = source.column_scale;
  const auto found = std::find_if(groups_.begin(), groups_.end(),
                                  [&](const Group& group) { return group.rule.same_as(rule); });
  Group& group = found != groups_.end() ? *found : groups_.emplace_back(Group{rule});
  group.stencil.gives_cover = group.stencil.gives_cover || receiver.needs_shares();
  group.stencil.scale_first = rule.column_scale.given() && model_.settings.conventions.scales_first;
  const auto [entry, is_new] = group.input_of.emplace(&source, group.inputs.size());
  if (is_new) group.inputs.push_back({&source});
  group.inputs[entry->second].receivers.push_back(&receiver);
}

void Sampler::choose_blocks(Group& group) {
  bool changed = false;
  std::vector<Receiver*> listening;
  for (Input& input : group.inputs) {
    listening.clear();
    std::ranges::copy_if(input.receivers, std::back_inserter(listening), &Receiver::is_listening);
    changed = changed || listening != input.listening;
    input.listening = listening;
  }
  if (!changed) return;
  group.blocks.clear();
  group.deliveries.clear();
  int room = 0;
  for (const Input& input : group.inputs) {
    const Array& values = input.source->values;
    const int most = input.source->is_plain() && group.rule.averages() ? block_planes : 1;
    const std::int64_t planes = input.listening.empty() ? 0 : plane_count(values);
    for (std::int64_t plane = 0; plane < planes;) {
      if (room == 0 || most == 1 || group.blocks.back().memory.stride != values.stride()) {
        group.blocks.push_back({{{}, values.stride()}, input.source, group.deliveries.size()});
        room = most;
      }
      Block& block = group.blocks.back();
      const auto count = static_cast<int>(std::min<std::int64_t>(room, planes - plane));
      for (Receiver* receiver : input.listening) {
        group.deliveries.push_back({receiver, plane, block.planes, count});
        ++block.deliveries;
      }
      for (const std::int64_t end = plane + count; plane < end; ++plane, --room) {
        auto& data = block.memory.data;
        std::fill(&data[block.planes++], data.end(), plane_of(values, plane).data);
      }
    }
  }
}

void Sampler::prepare() {
  for (Group& group : groups_) {
    if (!knows_listeners_) choose_blocks(group);
    if (group.blocks.empty()) continue;
    if (group.weights_version != weights_.version) {
      group.stencil.rebuild(group.rule, model_, weights_);
      group.weights_version = weights_.version;
    }
    if (group.rule.column_scale.given()) group.stencil.rescale(group.rule, model_.hierarchy);
  }
  knows_listeners_ = true;
}

void Sampler::sample(const Group& group, std::size_t index) const {
  const Block& block = group.blocks[index];
  const Block& next = group.blocks[std::min(index + 1, group.blocks.size() - 1)];
  const auto deliveries =
      std::span(group.deliveries).subspan(block.first_delivery, block.deliveries);
  const FieldSource& source = *block.source;
  const Stencil& stencil = group.stencil;
  const bool averages = group.rule.averages();
  const bool in_place = group.rule.source == Level::gridcell &&
                        group.rule.target.selection == &model_.hierarchy.all && source.is_plain() &&
                        block.memory.stride == sizeof(double);
  alignas(64) std::array<double, std::size_t{block_planes} * tile_points> means;
  alignas(64) std::array<double, means.size()> covers;
  const double* cover = averages && !source.is_share ? covers.data() : whole_cover.data();
  for (LocalIndex first = 0; first < stencil.targets; first += tile_points) {
    const TargetTile tile{first, std::min(tile_points, stencil.targets - first), means.data(),
                          covers.data()};
    const double* values = means.data();
    if (averages && source.is_plain()) {
      kernels_.average(stencil, block.memory, next.memory, tile);
    } else if (source.is_share) {
      add_shares(stencil, tile);
    } else if (averages) {
      average_any(source, deliveries.front().plane, stencil, tile);
    } else if (in_place) {
      values = reinterpret_cast<const double*>(block.memory.data[0]) + first;
    } else {
      pick_any(source, deliveries.front().plane, stencil, tile);
    }
    for (const auto& [receiver, plane, place, planes] : deliveries) {
      const int at = place * tile.points;
      receiver->take({plane, first, tile.points, values + at, cover + at, planes});
    }
  }
}

void Sampler::sample() const {
  for (const Group& group : groups_) {
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
    for (std::int64_t block = 0; block < std::ssize(group.blocks); ++block) {
#ifdef _OPENMP
      const NoTraps in_this_thread;
#endif
      sample(group, block);
    }
  }
}

}  // namespace landio
