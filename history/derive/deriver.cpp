#include "history/derive/deriver.hpp"

#include <algorithm>

#include "history/derive/areas.hpp"
#include "history/sample/land_fraction.hpp"

namespace landio {
namespace {

// The level whose weights give the extent of a derivation's points, if it needs them.
std::optional<Level> level_of_extent(const Derivation& derivation) {
  const Level level = derivation.space->by_type.value_or(derivation.level);
  const bool has_shares = std::ranges::any_of(derivation.terms, &Derivation::Use::has_shares);
  return has_shares && level != Level::gridcell ? std::optional(level) : std::nullopt;
}

void leave_empty(const TilePlanes& planes, int points) {
  for (std::int64_t k = 0; k < planes.count; ++k) {
    std::fill_n(planes.values[k].begin(), points, missing);
    if (planes.shares != nullptr) std::fill_n(planes.shares[k].begin(), points, 0);
    if (planes.amounts != nullptr) std::fill_n(planes.amounts[k].begin(), points, 0);
  }
}

}  // namespace

std::int64_t bytes_per_point(const TapePlan& plan, const Derivation& derivation) {
  std::int64_t bytes = level_of_extent(derivation) ? 8 : 0;
  for (const auto& [index, has_shares] : derivation.terms) {
    const Term& term = plan.formulas->terms[index];
    const auto daily = daily_reduction(term.op);
    if (!daily && term.op != Op::name) continue;
    bytes += term.planes * (daily ? bytes_per_value(*daily) : 8) * (has_shares ? 2 : 1);
  }
  return bytes;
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
  if (shares.empty()) return;
  keep(shares, [&](int i) { return samples.values[i] != missing ? samples.shares[i] : 0; });
}

TilePlanes Deriver::Node::planes_on(std::int64_t tile) {
  const std::int64_t first = is_sampled ? tile * term->planes : 0;
  return {&values[first], shares.empty() ? nullptr : &shares[first],
          amounts.empty() ? nullptr : amounts.data(), term->planes};
}

// Whether they leave it without a value too. A choice may still have one from its other branch.
bool Deriver::Node::has_idle_arguments() const {
  if (term->op == Op::if_missing) return arguments[0]->is_idle;
  const bool has_any = std::ranges::any_of(arguments, &Node::is_idle);
  if (!has_any || term->op != Op::where || arguments[0]->is_idle) return has_any;
  return std::all_of(arguments.begin() + 1, arguments.end(), [](const Node* branch) {
    return branch->is_idle || (branch->term->op == Op::number && branch->term->number == missing);
  });
}

Deriver::Deriver(const HistoryContext& context, const TapePlan& plan, const Derivation& derivation,
                 Days& days, Sampler& sampler)
    : context_(context), plan_(plan), derivation_(derivation) {
  for (const auto& [index, has_shares] : derivation.terms) {
    const Term& term = plan.formulas->terms[index];
    Node& node = nodes_[index];
    set_up(node, term, has_shares, sampler);
    if (daily_reduction(term.op)) node.day = &days.at(day_key(index, *derivation.space));
  }
  if (const auto level = level_of_extent(derivation)) {
    extent_term_ = {.op = Op::name,
                    .source = weight_field_of(context.model.catalogue, *level),
                    .coarsest = level,
                    .finest = *level};
    set_up(extent_, extent_term_, false, sampler);
  }
}

void Deriver::set_up(Node& node, const Term& term, bool has_shares, Sampler& sampler) {
  const Space& space = *derivation_.space;
  node.term = &term;
  for (const std::size_t argument : term.arguments) node.arguments.push_back(&nodes_.at(argument));
  node.is_sampled = term.op == Op::name && term.coarsest;
  const std::int64_t tiles = node.is_sampled ? space.points / tile_points + 1 : 1;
  Tile same;
  same.fill(term.op == Op::dt ? static_cast<double>(context_.model.clock.dt.count()) : term.number);
  node.values.assign(tiles * term.planes, same);
  if (has_shares) node.shares.resize(node.values.size());
  if (has_shares && plan_.settings.over_cells == OverCells::total) node.amounts.resize(term.planes);
  if (!node.is_sampled) return;

  node.is_coarser = space.by_type > term.finest;
  if (node.is_coarser) node.repeats = space.types;
  Target target{.selection = &plan_.selection(), .level = derivation_.level, .only = term.only};
  if (!node.is_coarser)
    std::tie(target.by_type, target.groups) = std::tie(space.by_type, space.groups);
  if (term.is_landfrac) {
    landfrac_ = land_fractions(context_);
    landfrac_source_.values = landfrac_;
    return sampler.add({}, landfrac_source_, target, node);
  }
  const Catalogue& catalogue = context_.model.catalogue;
  sampler.add((term.is_constant ? catalogue.constants : catalogue.fields)[term.source],
              (term.is_constant ? context_.constants : context_.fields)[term.source], target, node);
}

void Deriver::begin_step(std::int64_t nstep) {
  const Timetable& timetable = plan_.timetable;
  is_in_a_day_ = timetable.samples_day(nstep);
  ends_day_ = is_in_a_day_ && timetable.ends_day(nstep);
  for (auto& [index, node] : nodes_) {
    node.is_idle = node.day != nullptr ? !ends_day_ || !node.day->is_whole_at(timetable, nstep)
                                       : node.has_idle_arguments();
    node.is_needed = (node.day != nullptr && is_in_a_day_) ||
                     std::ranges::any_of(node.receivers, &Receiver::is_listening);
  }
  extent_.is_needed = false;
  std::for_each(nodes_.rbegin(), nodes_.rend(), [&](auto& entry) {
    const Node& node = entry.second;
    for (Node* argument : node.arguments) argument->is_needed |= node.is_needed;
    extent_.is_needed |= node.is_needed && node.needs_shares();
  });
}

void Deriver::fill_with_global(Node& node) const {
  Sums taken(Reduction::Kind::instant, 1, node.term->planes);
  copy_samples(context_.constants[node.term->source], std::array{LocalIndex{0}}, taken);
  for (std::size_t k = 0; k < node.values.size(); ++k) {
    node.values[k].fill(taken.count[k] > 0 ? taken.value[k] : missing);
  }
}

const Tile& Deriver::extent_on(std::int64_t tile) const {
  return extent_.is_sampled ? extent_.values[tile] : whole_cover;
}

// On a vector, a sample's share is of its point. A map that is repeated has no more than the type.
void Deriver::place_in_cell(Node& node, std::int64_t tile, int points) const {
  const bool is_on_vector = derivation_.level != Level::gridcell;
  if (node.term->is_per_land || (!is_on_vector && !node.is_coarser)) return;
  const TilePlanes planes = node.planes_on(tile);
  const Tile& extent = extent_on(tile);
  for (Tile& shares : std::span(planes.shares, planes.count)) {
    for (int i = 0; i < points; ++i) {
      shares[i] = is_on_vector ? shares[i] * extent[i] : std::min(shares[i], extent[i]);
    }
  }
}

void Deriver::evaluate(Node& node, std::int64_t tile, int points) const {
  const TilePlanes result = node.planes_on(tile);
  const auto& given = node.arguments;
  if (node.day != nullptr && is_in_a_day_) {
    node.day->add(given[0]->planes_on(tile), tile, points);
    if (ends_day_) node.day->take(result, tile, points);
  }
  if (node.is_idle) return leave_empty(result, points);
  if (node.day != nullptr || given.empty()) {
    if (node.is_sampled && node.needs_shares()) place_in_cell(node, tile, points);
    return amounts_from_shares(result, points);
  }
  const auto argument = [&](std::size_t a) {
    return given[a < given.size() ? a : 0]->planes_on(tile);
  };
  const Arguments arguments{argument(0), argument(1), argument(2)};
  compute_values(*node.term, arguments, result, points);
  if (node.needs_shares()) compute_areas(*node.term, arguments, extent_on(tile), result, points);
}

void Deriver::derive() {
  for (auto& [index, node] : nodes_) {
    if (node.is_needed && node.term->op == Op::name && !node.is_sampled) fill_with_global(node);
    for (Receiver* receiver : node.receivers) {
      if (node.is_idle && receiver->is_listening()) receiver->pass_over_step();
    }
  }
  const std::int64_t all = derivation_.space->points;
  for (std::int64_t tile = 0; tile * tile_points < all; ++tile) {
    const auto first = static_cast<LocalIndex>(tile * tile_points);
    const auto points = static_cast<int>(std::min<std::int64_t>(tile_points, all - first));
    for (auto& [index, node] : nodes_) {
      if (!node.is_needed) continue;
      evaluate(node, tile, points);
      for (Receiver* receiver : node.receivers) {
        for (std::int64_t k = 0; receiver->is_listening() && k < node.term->planes; ++k) {
          const TilePlanes plane = node.planes_on(tile).only(k);
          receiver->take({.plane = k,
                          .first = first,
                          .count = points,
                          .values = plane.values->data(),
                          .shares = (plane.shares != nullptr ? *plane.shares : whole_cover).data(),
                          .amounts = plane.amounts != nullptr ? plane.amounts->data() : nullptr});
        }
      }
    }
  }
}

}  // namespace landio
