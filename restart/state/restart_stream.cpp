#include "restart/state/restart_stream.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio {

RestartStream::RestartStream(std::span<const State> states, const Hierarchy& hierarchy, int ranks)
    : hierarchy_(hierarchy), ranks_(ranks) {
  for (const State& state : states) {
    if (state.shape_only) awaited_.emplace(state.info.name, state);
  }
}

bool RestartStream::fills_portion(const std::string& name) {
  names_.push_back(fmt::format("a put of '{}'", name));
  if (const auto found = awaited_.find(name); found != awaited_.end()) {
    const State& state = found->second;
    bytes_ += mean_bytes_per_rank(distribution_of(state, hierarchy_), plane_count(state.values),
                                  state.info.type, ranks_);
  }
  return bytes_ >= portion_bytes;
}

void RestartStream::put(State state) {
  const auto found = awaited_.find(state.info.name);
  if (found == awaited_.end()) {
    fail(
        ErrorKind::usage,
        "'{}' is put twice after begin_restart, or was not announced; before begin_restart, put it "
        "with shape_only",
        state.info.name);
  }
  State announced = std::move(awaited_.extract(found).mapped());
  if (state.shape_only || point_dimension(state) != point_dimension(announced) ||
      state.info.axes != announced.info.axes || state.info.type != announced.info.type) {
    fail(
        ErrorKind::usage,
        "'{}' was announced otherwise; put its values on the same level and axes, in the same type",
        state.info.name);
  }
  announced.shape_only = false;
  announced.values = state.values;
  bindings_.push_back(binding_of(
      bytes_ >= portion_bytes ? announced : copies_.emplace_back(announced).state(), hierarchy_));
}

void RestartStream::clear_portion() {
  names_.clear();
  bindings_.clear();
  copies_.clear();
  bytes_ = 0;
}

void RestartStream::check_complete() const {
  if (awaited_.empty()) return;
  std::vector<std::string> names;
  names.reserve(awaited_.size());
  for (const auto& entry : awaited_) names.push_back(entry.first);
  fail(ErrorKind::usage,
       "{} came with shape_only, but never with values; put them between begin_restart and "
       "write_restart",
       first_few(names));
}

}  // namespace landio
