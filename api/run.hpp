#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "api/description.hpp"
#include "history/history.hpp"
#include "restart/puts.hpp"
#include "restart/restart_input.hpp"
#include "restart/start_point.hpp"

namespace landio {

/// A started run: it ties the host's description to history and restart, and keeps the clock.
/// Methods that communicate throw the same error on all ranks.
class Run {
 public:
  struct Services {
    const Communicator& comm;
    Bridge& bridge;
    const LogSink& log;
  };

  /// Collective. Checks everything, restores state, and only then touches a file.
  Run(const Services& services, const Settings& settings, Findings findings, const Clock& clock,
      Description description);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::int64_t nstep() const { return nstep_; }
  [[nodiscard]] bool restart_due() const;
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

  /// Null after a cold start. Throws a usage error, locally, once a step has been taken.
  RestartInput* input();
  /// Throws, locally, if a restart could not hold that variable.
  Puts& puts_for(const FieldInfo& info);
  /// Notes a name that the host got, and so is expected to put again.
  void expect_put(const std::string& name) { expected_puts_.insert(name); }

  /// Local. Throws if `n` is not the next step, or the weights are invalid. False for a step 0.
  bool check_step(std::int64_t n);
  /// These are collective. A failure in one of the first three leaves the history unusable.
  void advance();
  void flush() { history_->flush(); }
  void close_history() { history_->close(); }
  void write_restart(const std::optional<std::string>& path);
  /// Whether `restart_option: end` still wants a restart.
  [[nodiscard]] bool owes_final_restart() const;

 private:
  void adopt_description();
  void adopt_clock(const StartPoint& start);
  std::vector<TapeLayout> lay_out_tapes(Findings& findings) const;
  void restore_state(const std::string& path);
  [[nodiscard]] bool writes_in_background() const;
  void report_missing_puts(std::span<const State> states);
  void remember(const std::string& path);

  Services services_;
  Description description_;
  Model model_;
  std::optional<Weights> weights_;
  std::int64_t checked_weights_ = -1;  ///< The version that last passed.
  std::int64_t first_step_ = 0;
  std::int64_t nstep_ = 0;
  std::int64_t last_restart_ = 0;
  Puts puts_;
  std::set<std::string> expected_puts_;
  std::vector<std::string> files_;
  std::set<std::string> known_files_;
  std::optional<RestartInput> input_;
  Checkpoints checkpoints_;
  std::optional<History> history_;
};

}  // namespace landio
