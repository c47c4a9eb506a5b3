#pragma once

#include <functional>
#include <optional>

#include "core/no_traps.hpp"
#include "decomp/last_resort.hpp"
#include "landio/config.hpp"
#include "recorder/run.hpp"

namespace landio {

/// A Recorder's life from construction to close, and the rule that ranks fail together.
class Session {
 public:
  Session(MPI_Comm host_comm, const Config& config, const Clock& clock, LogSink log);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// The way in to the methods below. Even converting their arguments may run out of memory.
  template <class Method, class... Arguments>
  auto enter(Method method, const Arguments&... arguments) {
    const NoTraps no_traps;
    return or_abort(comm_.handle(), host_log_, [&] { return (this->*method)(arguments...); });
  }

  /// Runs a local action that is allowed up to phase `latest`, and keeps its error for the next
  /// collective call.
  void describe(std::string_view call, Phase latest,
                const std::function<void(Description&)>& action);
  void keep_mistake(const std::optional<Error>& error);

  /// Keeps its error too. For a restart that has been begun, it writes the portion that it fills.
  void put(const StateCall& call, const PutOptions& options);
  /// Collective, unless the restart was opened early and has that state at hand.
  bool get(const StateCall& call, const GetOptions& options);
  /// The header of the restart being resumed, if one is open.
  [[nodiscard]] const Schema* restart_header();

  void open_restart();
  void start();
  void begin_restart();
  void step(std::int64_t n);
  void write_restart(const std::optional<std::string>& path);
  void flush();
  void close();

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Meters& meters() const { return bridge_.meters; }
  /// Null unless it is running.
  [[nodiscard]] const Run* run() const { return is_running() ? &*run_ : nullptr; }
  /// These hold after the run has ended, too.
  [[nodiscard]] Moment moment() const;
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  [[nodiscard]] bool is_running() const { return run_ && run_->phase == Phase::running; }
  Run& running(std::string_view call, Phase earliest = Phase::running);
  /// Collective. Throws the kept mistakes if any rank has some, or else what `check` throws.
  void raise_mistakes(const std::function<void()>& check = [] {});
  /// Runs an action that cannot be taken up again if it fails, and ends the run if it does.
  void or_end_run(const std::function<void()>& action);
  void end_run();
  /// Runs a collective action. If that fails, a restart that was begun is given up.
  void or_abandon_restart(const std::function<void()>& action);
  /// A run that interpolates may put its cold values before it starts, to have them interpolated.
  [[nodiscard]] Phase first_phase_of_puts() const;
  /// What comes before any restart. `check` is local.
  Run& prepare_restart(std::string_view call, Phase earliest,
                       const std::function<void(Run&)>& check);

  LogSink host_log_;
  LogSink root_log_;
  Communicator comm_;
  Findings config_findings_;
  Settings settings_;
  Bridge bridge_;
  Moment moment_;
  Findings mistakes_;
  /// What ended a restart during a put. All ranks know it, and the next collective call throws it.
  std::optional<Error> stream_error_;
  bool is_opened_early_ = false;
  std::optional<Run> run_;  ///< Until it is closed or fails.
  std::vector<std::string> files_;
  std::string why_ended_;
  std::string_view state_in_doubt_;  ///< Why the host's state may not be that of nstep, if so.
  int exceptions_at_birth_ = std::uncaught_exceptions();
};

}  // namespace landio
