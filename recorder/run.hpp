#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "history/history.hpp"
#include "recorder/description.hpp"
#include "restart/interpolate/interpolation.hpp"
#include "restart/read/restart_input.hpp"
#include "restart/read/start_point.hpp"
#include "restart/read/suitability.hpp"
#include "restart/sets/checkpoints.hpp"
#include "restart/state/expected_state.hpp"
#include "restart/state/restart_stream.hpp"

namespace landio {

/// One run: it ties the host's description to history and restart, and keeps the clock.
/// Methods that communicate throw the same error on all ranks.
class Run {
 public:
  struct Services {
    const Communicator& comm;
    Bridge& bridge;
    const LogSink& log;
  };
  enum class Phase { describing, restart_open, running };

  Run(const Services& services, const Settings& settings, const Clock& clock);

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] Description& description() { return description_; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::int64_t nstep() const { return nstep_; }
  [[nodiscard]] bool restart_due() const;
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

  /// These two are collective, and take the configuration's findings. `start` checks everything,
  /// restores state, and only then touches a file.
  void open_restart(const Findings& findings);
  void start(Findings findings);

  /// Null after a cold start. Throws a usage error, locally, once a step has been taken.
  RestartInput* input();
  [[nodiscard]] bool reads_ahead() const { return reads_ahead_; }
  /// Local. Throws if the restart's numbers would not mean the same in that state.
  void check_wanted(const State& state);
  /// Collective, unless the input has it at hand. False if the restart lacks it.
  bool get(const State& state);
  bool get_counts(const std::string& items, Level level, const Array& counts);

  /// Local. Throws if a restart could not hold that variable.
  void put(State state);
  void put_counts(const FieldInfo& stored, const std::string& items, const Array& counts);
  [[nodiscard]] std::int64_t item_count(const std::string& items) const {
    return puts_.item_count(items);
  }

  /// Local. Throws a usage error if `n` is not the next step, or the weights are invalid. Any other
  /// error leaves the history unusable. False for a step 0 that is ignored.
  bool prepare_step(std::int64_t n);
  /// These are collective. A failure in one leaves the history unusable.
  void advance(std::int64_t n);
  void flush() { history_->flush(); }
  void close_history();

  /// These are collective. After a failure, abandon the restart.
  void begin_restart();
  void write_portion();
  void commit_restart();
  /// Before the start, which only a run that interpolates may do, it interpolates what it writes.
  void write_restart_alone(const std::string& path);
  void abandon_restart();
  /// The puts so far are for a restart of this step. Even if it is refused, no later one gets them.
  void claim_puts() { puts_.mark_written(); }
  /// Null unless a restart has been begun.
  [[nodiscard]] RestartStream* stream() { return stream_ ? &*stream_ : nullptr; }
  /// Whether `restart_option: end` or `restart_at_end` still wants a restart.
  [[nodiscard]] bool owes_final_restart() const;
  /// Says so if a run that has restarts ends after its last one.
  void log_unsaved_steps() const;

 private:
  void adopt_points();
  void adopt_description();
  void complete_catalogue();
  void find_start();
  void open_input();
  void find_donors();
  void close_input();
  void read_weights();
  void restore_state(std::span<const State> states);
  void restore_tapes();
  [[nodiscard]] bool writes_in_background() const;
  Dataset gather_restart(const std::optional<std::string>& path);
  void note_restart_written();
  void remember(const std::string& path);

  Services services_;
  Phase phase_ = Phase::describing;
  Description description_;
  Model model_;
  FixedItems fixed_items_;
  StartPoint start_;
  std::optional<Weights> weights_;
  std::int64_t checked_weights_ = -1;  ///< The version that last passed.
  bool has_stepped_ = false;
  std::int64_t first_step_ = 0;
  std::int64_t nstep_ = 0;
  std::int64_t last_restart_ = 0;
  Puts puts_{fixed_items_};
  ExpectedState expected_;
  std::vector<State> states_;  ///< Of the restart being written.
  std::optional<RestartStream> stream_;
  std::vector<std::string> files_;
  std::set<std::string> known_files_;
  std::optional<RestartInput> input_;
  std::optional<Suitability> suitability_;      ///< Of `input_`.
  std::optional<Interpolation> interpolation_;  ///< Of `input_`.
  bool reads_ahead_ = false;
  Checkpoints checkpoints_;  ///< Before the history, so that its lock outlasts the files.
  std::optional<History> history_;
};

}  // namespace landio
