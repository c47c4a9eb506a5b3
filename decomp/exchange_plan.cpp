#include "decomp/exchange_plan.hpp"

#include <numeric>

namespace landio {

void Ranges::add(std::int64_t offset, std::int64_t length) {
  if (ranges_.empty() || ranges_.back().end != offset) ranges_.push_back({offset, offset, total_});
  ranges_.back().end += length;
  total_ += length;
}

std::vector<Ranges::Range>::const_iterator Ranges::first_ending_after(std::int64_t offset) const {
  return std::partition_point(ranges_.begin(), ranges_.end(),
                              [&](const Range& range) { return range.end <= offset; });
}

std::int64_t Ranges::count_below(std::int64_t offset) const {
  const auto range = first_ending_after(offset);
  return range == ranges_.end() ? total_
                                : range->before + std::max<std::int64_t>(offset - range->begin, 0);
}

std::vector<std::int64_t> Ranges::flattened() const {
  std::vector<std::int64_t> list;
  for (const Range& range : ranges_)
    list.insert(list.end(), {range.begin, range.end - range.begin});
  return list;
}

ExchangePlan::ExchangePlan(const Communicator& comm, const Distribution& distribution,
                           std::span<const int> writers, std::int64_t band_points)
    : size(distribution.size) {
  const std::int64_t writer_count = std::ssize(writers);
  const std::int64_t wanted = std::min((size + band_points - 1) / band_points, writer_count);
  writers_per_band = static_cast<int>(writer_count / wanted);
  // Writers that are left over get a band beyond the end, which is empty.
  const std::int64_t bands = writer_count / writers_per_band;
  band_length = (size + bands - 1) / bands;

  const auto& positions = distribution.positions;
  std::vector<LocalIndex> order(positions.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](LocalIndex a, LocalIndex b) { return positions[a] < positions[b]; });
  for (const LocalIndex point : order) {
    if (shares.empty() || positions[point] >= (shares.back().band + 1) * band_length) {
      shares.push_back({static_cast<int>(positions[point] / band_length)});
    }
    Share& share = shares.back();
    if (!share.points.empty() && share.points.back() + 1 != point) share.consecutive = false;
    share.points.push_back(point);
    share.ranges.add(positions[point] - share.band * band_length, 1);
  }

  Communicator::ListsByRank mail;
  for (const Share& share : shares) {
    const std::size_t first = static_cast<std::size_t>(share.band) * writers_per_band;
    for (const int writer : writers.subspan(first, writers_per_band)) {
      mail[writer] = share.ranges.flattened();
    }
  }
  for (const auto& [rank, list] : comm.deliver(mail)) {
    Owner& owner = owners.emplace_back(Owner{rank});
    for (std::size_t at = 0; at < list.size(); at += 2) owner.ranges.add(list[at], list[at + 1]);
  }
}

const ExchangePlan& ExchangePlanCache::get(const Communicator& comm,
                                           const DistributionPtr& distribution,
                                           const std::vector<int>& writers,
                                           std::int64_t band_points) {
  std::erase_if(plans_, [](const auto& entry) { return entry.first.expired(); });
  return plans_.try_emplace(distribution, comm, *distribution, writers, band_points).first->second;
}

}  // namespace landio
