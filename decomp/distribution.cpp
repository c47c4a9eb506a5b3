#include "decomp/distribution.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace landio {
namespace {

struct KeyEntry {
  std::int64_t key;
  int owner;
  std::int64_t* counts;
};

std::vector<KeyEntry> entries_by_key(Communicator::ListsByRank& mail, std::size_t columns) {
  std::vector<KeyEntry> entries;
  for (auto& [owner, list] : mail) {
    for (std::size_t at = 0; at < list.size(); at += columns + 1) {
      entries.push_back({list[at], owner, &list[at + 1]});
    }
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const KeyEntry& a, const KeyEntry& b) { return a.key < b.key; });
  return entries;
}

}  // namespace

DistributionPtr make_distribution(std::int64_t size, std::vector<std::int64_t> positions) {
  return std::make_shared<const Distribution>(
      Distribution{std::max<std::int64_t>(size, 1), std::move(positions)});
}

// Each rank keeps the books for one range of keys, so none holds a global array.
Numbering number_by_key(const Communicator& comm, const Distribution& keys,
                        std::span<const std::int64_t> counts, std::size_t columns) {
  const std::int64_t range = (keys.size + comm.size() - 1) / comm.size();
  const auto keeper_of = [&](std::int64_t key) { return static_cast<int>(key / range); };

  Communicator::ListsByRank mail;
  for (std::size_t k = 0; k < keys.positions.size(); ++k) {
    auto& list = mail[keeper_of(keys.positions[k])];
    list.push_back(keys.positions[k]);
    const auto row = counts.subspan(k * columns, columns);
    list.insert(list.end(), row.begin(), row.end());
  }
  mail = comm.deliver(mail);

  const auto entries = entries_by_key(mail, columns);
  comm.together([&] {
    const auto twice = std::adjacent_find(entries.begin(), entries.end(),
                                          [](auto& a, auto& b) { return a.key == b.key; });
    if (twice == entries.end()) return;
    fail(ErrorKind::usage,
         "cell {} (counting from 0) is owned twice, by ranks {} and {}; give each cell one owner",
         twice->key, twice->owner, std::next(twice)->owner);
  });

  Numbering numbering{{}, std::vector<std::int64_t>(columns)};
  for (const auto& entry : entries) {
    for (std::size_t c = 0; c < columns; ++c) numbering.totals[c] += entry.counts[c];
  }
  std::vector<std::int64_t> next = numbering.totals;
  comm.sum_over_lower_ranks(next);
  comm.sum(numbering.totals);
  for (const auto& entry : entries) {
    for (std::size_t c = 0; c < columns; ++c) {
      const std::int64_t count = entry.counts[c];
      entry.counts[c] = next[c];
      next[c] += count;
    }
  }
  mail = comm.deliver(mail);

  std::map<int, std::size_t> cursors;
  numbering.starts.reserve(counts.size());
  for (const std::int64_t key : keys.positions) {
    std::size_t& at = cursors[keeper_of(key)];
    const auto row = std::span(mail[keeper_of(key)]).subspan(at + 1, columns);
    numbering.starts.insert(numbering.starts.end(), row.begin(), row.end());
    at += columns + 1;
  }
  return numbering;
}

DistributionPtr distribute_items(const Communicator& comm, const Distribution& points,
                                 std::span<const std::int64_t> counts) {
  const Numbering numbering = number_by_key(comm, points, counts, 1);
  std::vector<std::int64_t> positions;
  for (std::size_t point = 0; point < counts.size(); ++point) {
    for (std::int64_t item = 0; item < counts[point]; ++item) {
      positions.push_back(numbering.starts[point] + item);
    }
  }
  return make_distribution(numbering.totals[0], std::move(positions));
}

}  // namespace landio
