#include "decomp/nearest_search.hpp"

#include <bit>
#include <cstring>

#include "core/hash.hpp"
#include "core/value_type.hpp"

namespace landio {
namespace {

template <class T>
constexpr std::size_t words_in = sizeof(T) / sizeof(std::int64_t);

template <class T>
void append_words(std::vector<std::int64_t>& words, const T& value) {
  const auto added = std::bit_cast<std::array<std::int64_t, words_in<T>>>(value);
  words.insert(words.end(), added.begin(), added.end());
}

template <class T, class Visit>
void for_each_in(const std::vector<std::int64_t>& words, const Visit& visit) {
  std::array<std::int64_t, words_in<T>> one{};
  for (std::size_t at = 0; at < words.size(); at += one.size()) {
    std::memcpy(one.data(), &words[at], sizeof(one));
    visit(std::bit_cast<T>(one));
  }
}

// The same on all ranks, and numbered from 0. Several to a rank even out their sizes.
std::vector<Spot> choose_seeds(const Communicator& comm, const std::vector<Spot>& spots) {
  constexpr std::int64_t fewest_spots_per_seed = 8;
  const std::int64_t wanted = std::min<std::int64_t>(std::int64_t{16} * comm.size(), 1 << 15);
  std::int64_t total = std::ssize(spots);
  comm.sum({&total, 1});
  const auto one_in = static_cast<std::uint64_t>(std::max(total / wanted, fewest_spots_per_seed));

  std::vector<std::int64_t> words;
  for (const Spot& spot : spots) {
    if (hash_of(bytes_of(spot.id)) % one_in == 0) append_words(words, spot);
  }
  std::int64_t before = std::ssize(words);
  std::int64_t length = before;
  comm.sum_over_lower_ranks({&before, 1});
  comm.sum({&length, 1});
  words.insert(words.begin(), before, 0);
  words.resize(length);
  comm.sum(words);

  std::vector<Spot> seeds;
  for_each_in<Spot>(words, [&](const Spot& seed) {
    seeds.push_back({seed.place, seed.kind, std::ssize(seeds)});
  });
  return seeds;
}

}  // namespace

NearestSearch::NearestSearch(const Communicator& comm, std::vector<Spot> spots) : comm_(comm) {
  keep_distinct(spots);
  std::vector<Spot> seeds = choose_seeds(comm, spots);
  radii_.resize(seeds.size());
  seeds_ = PointTree(std::move(seeds));

  Communicator::ListsByRank mail;
  for (const Spot& spot : spots) {
    const Nearest seed = seeds_.nearest(spot);
    if (seed.id >= 0) radii_[seed.id] = std::max(radii_[seed.id], seed.chord);
    append_words(mail[keeper_of(seed.id, spot.kind)], spot);
  }
  comm.maximum(radii_);
  spots = {};
  mail = comm.deliver(mail);
  for (const auto& entry : mail)
    for_each_in<Spot>(entry.second, [&](const Spot& spot) { spots.push_back(spot); });
  kept_ = PointTree(std::move(spots));
}

// A kind without a seed is rare, so one rank can keep all of it.
int NearestSearch::keeper_of(std::int64_t seed, const SpotKind& kind) const {
  const std::uint64_t number =
      seed >= 0 ? static_cast<std::uint64_t>(seed) : hash_of(bytes_of(kind));
  return static_cast<int>(number % static_cast<std::uint64_t>(comm_.size()));
}

std::vector<Nearest> NearestSearch::find(LocalIndex count, const Query& query) const {
  std::vector<Nearest> homes(count);
  QueriesByKeeper lists;
  for (LocalIndex q = 0; q < count; ++q) {
    const Spot spot = query(q);
    homes[q] = seeds_.nearest(spot);
    lists[keeper_of(homes[q].id, spot.kind)].push_back(q);
  }
  std::vector<Nearest> answers(count);
  ask(lists, query, answers);

  // A better spot lies within `best` of the query, and is no nearer to the query's home seed than
  // to its own. That leaves few other seeds.
  lists.clear();
  for (LocalIndex q = 0; q < count; ++q) {
    if (homes[q].id < 0) continue;
    const Spot spot = query(q);
    const double best = answers[q].chord + 4 * chord_step;
    const int asked = keeper_of(homes[q].id, spot.kind);
    seeds_.search(spot, homes[q].chord + 2 * best, [&](std::int64_t seed, double chord) {
      const int keeper = keeper_of(seed, spot.kind);
      if (keeper == asked || chord > best + radii_[seed]) return;
      auto& list = lists[keeper];
      if (list.empty() || list.back() != q) list.push_back(q);
    });
  }
  ask(lists, query, answers);
  return answers;
}

// All queries of a small region go to a few keepers, who must not hold them at once.
std::size_t NearestSearch::rounds_for(const QueriesByKeeper& lists) const {
  constexpr std::int64_t queries_per_round = 1 << 16;
  std::vector<std::int64_t> loads(comm_.size());
  for (const auto& [keeper, list] : lists) {
    loads[keeper] += std::ssize(list);
    loads[comm_.rank()] += std::ssize(list);
  }
  comm_.sum(loads);
  return (std::ranges::max(loads) + queries_per_round - 1) / queries_per_round;
}

void NearestSearch::ask(const QueriesByKeeper& lists, const Query& query,
                        std::vector<Nearest>& answers) const {
  const std::size_t rounds = rounds_for(lists);
  for (std::size_t round = 0; round < rounds; ++round) {
    // Ranks begin at different parts, so that lists shorter than `rounds` spread too.
    const auto due = [&, part = (round + comm_.rank()) % rounds](int keeper) {
      const std::span list(lists.at(keeper));
      const std::size_t begin = list.size() * part / rounds;
      return list.subspan(begin, list.size() * (part + 1) / rounds - begin);
    };
    Communicator::ListsByRank questions;
    for (const auto& entry : lists) {
      if (due(entry.first).empty()) continue;
      auto& words = questions[entry.first];
      for (const LocalIndex q : due(entry.first)) append_words(words, query(q));
    }
    Communicator::ListsByRank replies;
    for (const auto& [sender, words] : comm_.deliver(questions)) {
      auto& reply = replies[sender];
      for_each_in<Spot>(words, [&](const Spot& spot) { append_words(reply, kept_.nearest(spot)); });
    }
    for (const auto& [keeper, words] : comm_.deliver(replies)) {
      auto next = due(keeper).begin();
      for_each_in<Nearest>(words, [&](const Nearest& found) { answers[*next++].consider(found); });
    }
  }
}

}  // namespace landio
