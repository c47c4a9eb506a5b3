#include "restart/state/puts.hpp"

#include <algorithm>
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

StateCopy::StateCopy(State state) : state_(std::move(state)) {
  if (state_.shape_only) return;
  const Array values = state_.values;
  const std::int64_t width = size_of(stored_type(values.type()));
  std::int64_t stride = values.points() * plane_count(values) * width;
  storage_.resize(stride / 8 + 1);
  pack_planes(values, reinterpret_cast<char*>(storage_.data()));
  const Type type = is_logical(values.type()) ? Type::logical32 : values.type();
  state_.values = Array(storage_.data(), type, values.points(), width);
  for (int a = 0; a < values.axes(); ++a) {
    stride /= values.layers(a).axis.size;
    state_.values = state_.values.along(values.layers(a).axis, stride);
  }
}

void Puts::put(State state) {
  for (const auto& entry : item_counts_) {
    if (state.info.name != counts_name(entry.first)) continue;
    fail(ErrorKind::usage, "'{}' holds the counts of '{}'; choose another name", state.info.name,
         entry.first);
  }
  // New items keep their set's counts alive.
  if (item_counts_.contains(state.items)) copies_.at(counts_name(state.items)).written = false;
  keep_copy(std::move(state));
}

void Puts::keep_copy(State state) {
  const std::string name = state.info.name;
  const std::int64_t order = state.shape_only ? ++announcements_ : 0;
  copies_.insert_or_assign(name, Copy{StateCopy(std::move(state)), order});
}

void Puts::put_counts(const std::string& items, Level level, const Array& counts) {
  if (fixed_.contains(items)) {
    fail(ErrorKind::usage, "add_items has fixed the counts of '{}'; do not put them", items);
  }
  item_counts_[items] = total_items(items, to_vector<std::int64_t>(counts));
  const auto narrow = to_vector<std::int32_t>(counts);
  keep_copy({{.name = counts_name(items),
              .level = level,
              .type = ValueType::int32,
              .long_name = fmt::format("items of {} at each point", items)},
             narrow});
}

std::int64_t Puts::item_count(const std::string& items) const {
  if (fixed_.contains(items)) return std::ssize(fixed_.at(items)->positions);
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

std::vector<const State*> Puts::in_file_order() const {
  std::vector<const Copy*> copies;
  copies.reserve(copies_.size());
  for (const auto& entry : copies_) copies.push_back(&entry.second);
  std::ranges::stable_sort(copies, {}, &Copy::order);
  std::vector<const State*> states;
  states.reserve(copies.size());
  for (const Copy* copy : copies) states.push_back(&copy->copy.state());
  return states;
}

std::vector<std::string> Puts::summary() const {
  std::vector<std::string> lines;
  for (const State* state : in_file_order()) {
    lines.push_back(fmt::format("{} '{}' on {}({})", state->shape_only ? "announce" : "put",
                                state->info.name,
                                state->items.empty() ? name_of(state->info.level) : state->items,
                                joined(state->info.axes, ", ")));
  }
  for (const auto& entry : item_counts_)
    lines.push_back(fmt::format("ragged set '{}'", entry.first));
  return lines;
}

std::vector<State> Puts::states(const Communicator& comm, const Hierarchy& hierarchy) const {
  std::vector<State> states;
  comm.together([&] {
    for (const State* state : in_file_order()) {
      states.push_back(*state);
      if (state->items.empty() || state->values.points() == item_count(state->items)) continue;
      fail(ErrorKind::usage, "the counts of '{}' changed after '{}' was put; put it again",
           state->items, state->info.name);
    }
  });
  FixedItems places = fixed_;
  for (const auto& entry : item_counts_) {
    const State& counts = copies_.at(counts_name(entry.first)).copy.state();
    places[entry.first] = distribute_items(comm, *hierarchy.all[counts.info.level]->where,
                                           to_vector<std::int64_t>(counts.values));
  }
  for (State& state : states) state.item_places = places[state.items];
  return states;
}

}  // namespace landio
