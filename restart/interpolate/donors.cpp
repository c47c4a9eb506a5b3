#include "restart/interpolate/donors.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace landio {

Donors::Donors(const Communicator& comm, std::int64_t size, std::vector<std::int64_t> of_points)
    : of_points_(std::move(of_points)) {
  for (LocalIndex point = 0; point < std::ssize(of_points_); ++point) {
    if (of_points_[point] >= 0) takers_.push_back(point);
  }
  std::ranges::stable_sort(takers_, {}, [&](LocalIndex point) { return of_points_[point]; });
  Distribution where{std::max<std::int64_t>(size, 1)};
  for (LocalIndex t = 0; t < std::ssize(takers_); ++t) {
    const std::int64_t donor = of_points_[takers_[t]];
    if (t > 0 && donor == where.positions.back()) continue;
    where.positions.push_back(donor);
    first_taker_.push_back(t);
  }
  first_taker_.push_back(static_cast<LocalIndex>(takers_.size()));
  std::int64_t read = std::ssize(where.positions);
  comm.sum({&read, 1});
  where.readers = std::max<std::int64_t>(read / where.size, 1);
  where_ = std::make_shared<const Distribution>(std::move(where));
}

PlaneCopy Donors::spreading(ValueType stored, PlaneCopy copy) const {
  return [this, stored, copy = std::move(copy)](std::int64_t plane, const PointList& list,
                                                void* packed) {
    with_word_of(size_of(stored), [&](auto zero) {
      constexpr std::size_t portion = 2048;
      std::array<LocalIndex, portion> points{};
      std::array<decltype(zero), portion> values{};
      std::size_t filled = 0;
      const auto* value = static_cast<const decltype(zero)*>(packed);
      for (const LocalIndex donor : list.points) {
        for (LocalIndex t = first_taker_[donor]; t < first_taker_[donor + 1]; ++t) {
          points[filled] = takers_[t];
          values[filled] = *value;
          filled = (filled + 1) % portion;
          if (filled == 0) copy(plane, {points}, values.data());
        }
        ++value;
      }
      copy(plane, {std::span(points).first(filled)}, values.data());
    });
  };
}

Donors Donors::of_items(const Communicator& comm, std::int64_t size,
                        std::span<const std::int64_t> starts,
                        std::span<const std::int64_t> counts) const {
  const auto& distinct = where_->positions;
  std::vector<std::int64_t> items;
  for (std::size_t point = 0; point < counts.size(); ++point) {
    const std::int64_t donor = of_points_[point];
    const auto number = std::ranges::lower_bound(distinct, donor) - distinct.begin();
    for (std::int64_t item = 0; item < counts[point]; ++item)
      items.push_back(donor < 0 ? -1 : starts[number] + item);
  }
  return {comm, size, std::move(items)};
}

Binding bind_through(const Donors* donors, const RestartInput& input, const State& state,
                     const Variable& variable) {
  if (donors == nullptr) return input.bind(nullptr, state, variable);
  Binding binding = input.bind(donors->where(), state, variable);
  binding.copy = donors->spreading(variable.type, std::move(binding.copy));
  return binding;
}

}  // namespace landio
