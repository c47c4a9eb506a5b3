#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "restart/context.hpp"
#include "restart/state/expected_state.hpp"

namespace landio {

/// The state of the coming restart. A restart is begun with all that has values, whether declared
/// or copied by a put. What was only announced follows in portions of a few megabytes a rank, so
/// that small variables share their collectives. Methods are local unless they say otherwise.
class StateWriter {
 public:
  explicit StateWriter(const RestartContext& context) : context_(context) {}

  /// Takes a state whose sizes were checked. Throws if a restart could not hold it.
  void put(State state);
  /// How many items this rank has in that set. Throws if its counts are not known.
  [[nodiscard]] std::int64_t item_count(const std::string& items) const;
  /// The puts so far are for a restart of this step. They stay for another one at the same step.
  /// But even if it is refused, they go with the next step.
  void claim_puts();
  void drop_claimed();

  /// Collective. Begins a restart of step `nstep`: a set, or else one to that path.
  void begin(std::int64_t nstep, const std::optional<std::string>& path);
  [[nodiscard]] bool is_begun() const { return begun_.has_value(); }
  /// Counts the variable into the portion, and says whether that is now full. The answer depends on
  /// the names alone, so a rank whose array is wrong keeps in step with the others. The values of
  /// the put that fills it are only borrowed.
  bool fills_portion(const std::string& name);
  /// Collective. Hands the portion to `write`, once all ranks agree on its names.
  void write_portion(const std::function<void(std::span<const Binding>)>& write);
  /// Throws a usage error unless all that was announced for a begun restart has been put.
  void check_complete() const;
  void end() { begun_.reset(); }
  /// Of the restart that is begun. They are views of the host's arrays and of the copies.
  [[nodiscard]] std::span<const State> states() const { return begun_->states; }

  ExpectedState expected;

 private:
  struct Put {
    StateCopy copy;
    std::int64_t order = 0;  ///< Among the announcements; else 0.
    std::int64_t items = 0;  ///< On this rank, if it holds the counts of a ragged set.
    bool is_claimed = false;
  };
  struct Portion {
    std::vector<std::string> names;
    std::vector<Binding> bindings;
    std::vector<StateCopy> copies;
    std::int64_t bytes = 0;
  };
  struct Begun {
    std::vector<State> states;
    std::map<std::string, State> awaited{};
    Portion portion{};
  };

  void put_announced(const State& state);
  [[nodiscard]] const Put* counts_of(const std::string& items) const;

  RestartContext context_;
  std::int64_t announcements_ = 0;
  std::map<std::string, Put> puts_;  ///< By name, so that the order of calls does not matter.
  std::optional<Begun> begun_;
};

}  // namespace landio
