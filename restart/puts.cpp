#include "restart/puts.hpp"

#include <limits>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {

std::int64_t total_items(const std::string& items, std::span<const std::int64_t> counts) {
  std::int64_t total = 0;
  for (const std::int64_t count : counts) {
    if (count < 0 || count > std::numeric_limits<LocalIndex>::max() - total) {
      fail(ErrorKind::usage,
           "a point has {} items of '{}'; counts are at least 0, and sum to under 2^31 on a rank",
           count, items);
    }
    total += count;
  }
  return total;
}

void Puts::put(const FieldInfo& info, const Array& values, const std::string& items) {
  for (const auto& entry : item_counts_) {
    if (info.name != counts_name(entry.first)) continue;
    fail(ErrorKind::usage, "'{}' holds the counts of '{}'; choose another name", info.name,
         entry.first);
  }
  keep_copy(info, values, items);
}

void Puts::keep_copy(const FieldInfo& info, const Array& values, const std::string& items) {
  const std::int64_t width = size_of(stored_type(values.type()));
  std::int64_t stride = values.points() * plane_count(values) * width;
  Copy copy{info, items, std::vector<std::uint64_t>(stride / 8 + 1), {}};
  pack_planes(values, reinterpret_cast<char*>(copy.storage.data()));
  const Type type = is_logical(values.type()) ? Type::logical32 : values.type();
  copy.view = Array(copy.storage.data(), type, values.points(), width);
  for (int a = 0; a < values.axes(); ++a) {
    stride /= values.layers(a).axis.size;
    copy.view = copy.view.along(values.layers(a).axis, stride);
  }
  // New items keep their set's counts alive.
  if (!items.empty()) copies_.at(counts_name(items)).written = false;
  copies_.insert_or_assign(info.name, std::move(copy));
}

void Puts::put_counts(const std::string& items, Level level, const Array& counts) {
  item_counts_[items] = total_items(items, to_vector<std::int64_t>(counts));
  const auto narrow = to_vector<std::int32_t>(counts);
  keep_copy({.name = counts_name(items),
             .level = level,
             .type = Type::int32,
             .long_name = fmt::format("items of {} at each point", items)},
            narrow, {});
}

std::int64_t Puts::item_count(const std::string& items) const {
  const auto found = item_counts_.find(items);
  if (found == item_counts_.end()) {
    fail(ErrorKind::usage, "the ragged set '{}' has no counts; call put_counts before put_items",
         items);
  }
  return found->second;
}

void Puts::mark_written() {
  for (auto& entry : copies_) entry.second.written = true;
}

void Puts::drop_written() {
  std::erase_if(copies_, [](const auto& entry) { return entry.second.written; });
  std::erase_if(item_counts_,
                [&](const auto& entry) { return !copies_.contains(counts_name(entry.first)); });
}

std::vector<std::string> Puts::summary() const {
  std::vector<std::string> lines;
  for (const auto& [name, copy] : copies_) {
    lines.push_back(fmt::format("put '{}' on {}({})", name,
                                copy.items.empty() ? name_of(copy.info.level) : copy.items,
                                joined(copy.info.axes, ", ")));
  }
  for (const auto& entry : item_counts_)
    lines.push_back(fmt::format("ragged set '{}'", entry.first));
  return lines;
}

std::vector<State> Puts::states(const Communicator& comm, const Hierarchy& hierarchy) const {
  comm.together([&] {
    for (const auto& [name, copy] : copies_) {
      if (copy.items.empty() || copy.view.points() == item_count(copy.items)) continue;
      fail(ErrorKind::usage, "the counts of '{}' changed after '{}' was put; put it again",
           copy.items, name);
    }
  });
  std::map<std::string, DistributionPtr> places;
  for (const auto& entry : item_counts_) {
    const Copy& counts = copies_.at(counts_name(entry.first));
    places[entry.first] = distribute_items(comm, *hierarchy.all[counts.info.level]->where,
                                           to_vector<std::int64_t>(counts.view));
  }
  std::vector<State> states;
  for (const auto& [name, copy] : copies_) {
    states.push_back({.info = copy.info,
                      .values = copy.view,
                      .items = copy.items,
                      .item_places = places[copy.items]});
  }
  return states;
}

}  // namespace landio
