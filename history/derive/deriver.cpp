#include "history/derive/deriver.hpp"

#include <algorithm>
#include <limits>

#include "core/calendar.hpp"

namespace landio {
namespace {

std::optional<Reduction::Kind> daily_reduction(Op op) {
  if (op == Op::daily_mean) return Reduction::Kind::mean;
  if (op == Op::daily_min) return Reduction::Kind::minimum;
  if (op == Op::daily_max) return Reduction::Kind::maximum;
  if (op == Op::daily_sum) return Reduction::Kind::sum;
  return std::nullopt;
}

Days::key_type key_of(std::size_t term, const Space& space) {
  return {term, space.in_checkpoint.dimensions.front().name};
}

}  // namespace

Days new_days(const Stream& stream) {
  Days days;
  for (const Product& product : stream.products) {
    for (const std::size_t index : stream.terms_of(product)) {
      const Term& term = stream.formulas->terms[index];
      const auto kind = daily_reduction(term.op);
      if (!kind) continue;
      const Space& space = *product.sampled;
      days.try_emplace(key_of(index, space),
                       DaySoFar{&term, &space, Sums(*kind, space.points, term.planes)});
    }
  }
  return days;
}

std::int64_t bytes_per_point(const Stream& stream, std::size_t index) {
  const Term& term = stream.formulas->terms[index];
  const auto daily = daily_reduction(term.op);
  if (!daily && term.op != Op::name) return 0;
  return term.planes * (daily ? bytes_per_value(*daily, 1) : stream.settings.over_cells ? 16 : 8);
}

void Deriver::Node::take_plane(const Samples& samples) {
  const auto keep = [&](std::vector<Tile>& tiles, const auto& value_of) {
    if (repeats == 1) {
      Tile& tile = tiles[samples.first / tile_points * term->planes + samples.plane];
      for (int i = 0; i < samples.count; ++i) tile[i] = value_of(i);
      return;
    }
    for (int i = 0; i < samples.count; ++i) {
      for (std::int64_t p = (samples.first + i) * repeats, end = p + repeats; p < end; ++p) {
        tiles[p / tile_points * term->planes + samples.plane][p % tile_points] = value_of(i);
      }
    }
  };
  keep(values, [from = samples.values](int i) { return from[i]; });
  if (cover.empty()) return;
  keep(cover, [&](int i) { return samples.values[i] != missing ? samples.cover[i] : 0; });
}

TilePlanes Deriver::Node::planes_on(std::int64_t tile) {
  const std::int64_t first = is_sampled ? tile * term->planes : 0;
  return {&values[first], cover.empty() ? nullptr : &cover[first], term->planes};
}

Deriver::Deriver(const HistoryContext& context, const Stream& stream, const Product& like,
                 Days& days)
    : context_(context), stream_(stream), like_(like), days_(days) {}

void Deriver::add(const Product& product, Sampler& sampler, Receiver& receiver) {
  for (const std::size_t index : stream_.terms_of(product)) {
    if (!nodes_.contains(index)) add_node(index, sampler);
  }
  nodes_.at(product.term.value()).receivers.push_back(&receiver);
}

void Deriver::add_node(std::size_t index, Sampler& sampler) {
  const Term& term = stream_.formulas->terms[index];
  const Space& space = *like_.sampled;
  Node& node = nodes_[index];
  node.term = &term;
  for (const std::size_t argument : term.arguments) node.arguments.push_back(&nodes_.at(argument));
  if (daily_reduction(term.op)) node.day = &days_.at(key_of(index, space));
  node.is_sampled = term.op == Op::name && term.coarsest;
  const std::int64_t tiles = node.is_sampled ? space.points / tile_points + 1 : 1;
  Tile same;
  same.fill(term.op == Op::dt ? static_cast<double>(context_.model.clock.dt.count()) : term.number);
  node.values.assign(tiles * term.planes, same);
  same.fill(std::numeric_limits<double>::infinity());  // A number limits no cover.
  if (like_.over_cells) node.cover.assign(node.values.size(), same);
  if (!node.is_sampled) return;

  const Catalogue& catalogue = context_.model.catalogue;
  const FieldInfo& info = (term.is_constant ? catalogue.constants : catalogue.fields)[term.source];
  const bool is_coarser = space.by_type > info.level;
  if (is_coarser) node.repeats = space.types;
  sampler.add(info, (term.is_constant ? context_.constants : context_.fields)[term.source],
              {&stream_.selection(), like_.level, is_coarser ? std::nullopt : space.by_type}, node);
}

void Deriver::begin_step(std::int64_t nstep) {
  const Clock& clock = context_.model.clock;
  is_in_a_day_ = nstep > 0 && stream_.timetable.samples(nstep);
  ends_day_ = is_in_a_day_ && date_at(clock, nstep).second < clock.dt.count();
  for (auto& [index, node] : nodes_) {
    node.is_needed = (node.day != nullptr && is_in_a_day_) ||
                     std::ranges::any_of(node.receivers, &Receiver::is_listening);
  }
  std::for_each(nodes_.rbegin(), nodes_.rend(), [](auto& entry) {
    for (Node* argument : entry.second.arguments) argument->is_needed |= entry.second.is_needed;
  });
}

void Deriver::fill_with_global(Node& node) const {
  Sums taken(Reduction::Kind::instant, 1, node.term->planes);
  copy_samples(context_.constants[node.term->source], std::array{LocalIndex{0}}, taken);
  for (std::size_t k = 0; k < node.values.size(); ++k) {
    node.values[k].fill(taken.count[k] > 0 ? taken.value[k] : missing);
  }
}

void Deriver::add_to_day(Node& node, std::int64_t tile, int points) const {
  const TilePlanes from = node.arguments[0]->planes_on(tile);
  Sums& sums = node.day->sums;
  for (std::int64_t plane = 0; plane < from.count; ++plane) {
    const std::int64_t at = plane * sums.points + tile * tile_points;
    Tile& out = node.values[plane];
    std::fill_n(out.begin(), points, missing);
    if (!is_in_a_day_) continue;
    kernels_.accumulate(sums.kind, from.values[plane].data(),
                        {&sums.value[at], nullptr, &sums.count[at], nullptr, points});
    if (from.cover != nullptr) node.cover[plane] = from.cover[plane];
    for (int i = 0; ends_day_ && i < points; ++i) {
      const reductions::State day{std::exchange(sums.value[at + i], 0), 0,
                                  std::exchange(sums.count[at + i], 0), 0};
      if (day.count == 0) continue;
      out[i] = with_reduction(sums.kind, [&](auto rule) { return rule.result(day); });
    }
  }
}

void Deriver::derive() {
  for (auto& [index, node] : nodes_) {
    if (node.is_needed && node.term->op == Op::name && !node.is_sampled) fill_with_global(node);
  }
  const std::int64_t all = like_.sampled->points;
  for (std::int64_t tile = 0; tile * tile_points < all; ++tile) {
    const auto first = static_cast<LocalIndex>(tile * tile_points);
    const auto points = static_cast<int>(std::min<std::int64_t>(tile_points, all - first));
    for (auto& [index, node] : nodes_) {
      if (!node.is_needed) continue;
      const TilePlanes result = node.planes_on(tile);
      if (node.day != nullptr) {
        add_to_day(node, tile, points);
      } else if (const auto& given = node.arguments; !given.empty()) {
        const auto argument = [&](std::size_t a) {
          return given[a < given.size() ? a : 0]->planes_on(tile);
        };
        compute(*node.term, {argument(0), argument(1), argument(2)}, result, points);
      }
      for (Receiver* receiver : node.receivers) {
        for (std::int64_t k = 0; receiver->is_listening() && k < result.count; ++k) {
          const Tile& cover =
              result.cover != nullptr && node.term->coarsest ? result.cover[k] : whole_cover;
          receiver->take({k, first, points, result.values[k].data(), cover.data()});
        }
      }
    }
  }
}

}  // namespace landio
