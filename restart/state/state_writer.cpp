#include "restart/state/state_writer.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "restart/state/restart_contents.hpp"

namespace landio {

const StateWriter::Put* StateWriter::counts_of(const std::string& items) const {
  const auto found = puts_.find(counts_name(items));
  if (found == puts_.end() || found->second.copy.state().counted.empty()) return nullptr;
  return &found->second;
}

void StateWriter::put(State state) {
  if (begun_) return put_announced(state);
  const std::string name = state.info.name;
  std::int64_t items = 0;
  std::vector<std::int32_t> narrow;
  if (!state.counted.empty()) {
    if (context_.host.item_sets.contains(state.counted)) {
      fail(ErrorKind::usage, "add_items has fixed the counts of '{}'; do not put them",
           state.counted);
    }
    items = total_items(state.counted, to_vector<std::int64_t>(state.values));
    state = with_narrow_counts(std::move(state), narrow);
    state.info.long_name = fmt::format("items of {} at each point", state.counted);
  } else if (puts_.contains(name) && !puts_.at(name).copy.state().counted.empty()) {
    fail(ErrorKind::usage, "'{}' holds the counts of '{}'; choose another name", name,
         puts_.at(name).copy.state().counted);
  }
  check_can_hold(context_.model, context_.host.states, state.info);
  // New items keep their set's counts alive.
  if (counts_of(state.items) != nullptr) puts_.at(counts_name(state.items)).is_claimed = false;
  const std::int64_t order = state.shape_only ? ++announcements_ : 0;
  puts_.insert_or_assign(name, Put{StateCopy(std::move(state)), order, items});
}

void StateWriter::put_announced(const State& state) {
  if (!state.counted.empty()) {
    fail(ErrorKind::usage, "the counts of '{}' shape the file; put them before begin_restart",
         state.counted);
  }
  auto found = begun_->awaited.extract(state.info.name);
  if (!found) {
    fail(
        ErrorKind::usage,
        "'{}' is put twice after begin_restart, or was not announced; before begin_restart, put it "
        "with shape_only",
        state.info.name);
  }
  State& announced = found.mapped();
  if (state.shape_only || point_dimension(state) != point_dimension(announced) ||
      state.info.axes != announced.info.axes || state.info.type != announced.info.type) {
    fail(
        ErrorKind::usage,
        "'{}' was announced otherwise; put its values on the same level and axes, in the same type",
        state.info.name);
  }
  announced.shape_only = false;
  announced.values = state.values;
  Portion& portion = begun_->portion;
  portion.bindings.push_back(binding_of(
      portion.bytes >= portion_bytes ? announced : portion.copies.emplace_back(announced).state(),
      context_.model.hierarchy));
}

std::int64_t StateWriter::item_count(const std::string& items) const {
  const auto& fixed = context_.host.item_sets;
  if (fixed.contains(items)) return std::ssize(fixed.at(items).places->positions);
  if (const Put* counts = counts_of(items)) return counts->items;
  fail(ErrorKind::usage, "the ragged set '{}' has no counts; call put_counts before put_items",
       items);
}

void StateWriter::claim_puts() {
  for (auto& entry : puts_) entry.second.is_claimed = true;
}

void StateWriter::drop_claimed() {
  std::erase_if(puts_, [](const auto& entry) { return entry.second.is_claimed; });
}

void StateWriter::begin(std::int64_t nstep, const std::optional<std::string>& path) {
  // The announced ones come last, in what is likely the order of writing and of reading.
  std::multimap<std::int64_t, const State*> in_file_order;
  for (const auto& [name, put] : puts_) in_file_order.emplace(put.order, &put.copy.state());
  std::vector<std::string> summary;
  for (const auto& [order, state] : in_file_order) {
    summary.push_back(fmt::format(
        "{} '{}' on {}({}){}", state->shape_only ? "announce" : "put", state->info.name,
        state->items.empty() ? name_of(state->info.level) : state->items,
        joined(state->info.axes, ", "), state->counted.empty() ? "" : " of a ragged set"));
  }
  summary.push_back(path ? "a restart to " + *path : "a restart set");
  context_.comm.require_same(summary);

  Places places = places_of(context_.model.hierarchy, context_.host);
  for (const auto& [order, state] : in_file_order) {
    if (!state->counted.empty())
      places[state->counted] = distribute_items(context_.comm, *places.at(point_dimension(*state)),
                                                to_vector<std::int64_t>(state->values));
  }
  context_.comm.together([&] {
    Begun begun{context_.host.states};
    for (const auto& [order, put] : in_file_order) {
      State& state = begun.states.emplace_back(*put);
      state.item_places = places[state.items];
      if (state.shape_only) begun.awaited.emplace(state.info.name, state);
      if (state.items.empty() || state.values.points() == item_count(state.items)) continue;
      fail(ErrorKind::usage, "the counts of '{}' changed after '{}' was put; put it again",
           state.items, state.info.name);
    }
    expected.check(begun.states, context_.host, nstep, !path, context_.log);
    begun_ = std::move(begun);
  });
}

bool StateWriter::fills_portion(const std::string& name) {
  if (!begun_) return false;
  Portion& portion = begun_->portion;
  portion.names.push_back(fmt::format("a put of '{}'", name));
  if (const auto found = begun_->awaited.find(name); found != begun_->awaited.end()) {
    const State& state = found->second;
    portion.bytes +=
        mean_bytes_per_rank(distribution_of(state, context_.model.hierarchy),
                            plane_count(state.values), state.info.type, context_.comm.size());
  }
  return portion.bytes >= portion_bytes;
}

void StateWriter::write_portion(const std::function<void(std::span<const Binding>)>& write) {
  const Portion portion = std::exchange(begun_->portion, {});
  context_.comm.require_same(portion.names);
  write(portion.bindings);
}

void StateWriter::check_complete() const {
  if (!begun_ || begun_->awaited.empty()) return;
  std::vector<std::string> names;
  for (const auto& entry : begun_->awaited) names.push_back(entry.first);
  fail(ErrorKind::usage,
       "{} came with shape_only, but never with values; put them between begin_restart and "
       "write_restart",
       first_few(names));
}

}  // namespace landio
