#pragma once

#include <functional>
#include <optional>

#include "api/run.hpp"
#include "landio/landio.hpp"

namespace landio {

/// A Recorder's life from construction to close, and the rule that ranks fail together.
class Recorder::Impl {
 public:
  Impl(MPI_Comm host_comm, const Config& config, const Clock& clock, LogSink log);
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl();

  /// These run a local action, and keep its error for the next collective call.
  void describe(std::string_view call, const std::function<void(Description&)>& action);
  void put(const std::function<void(Run&)>& action);
  void keep_mistake(const std::optional<Error>& error);

  /// Collective. All ranks run `prepare`, which is local and says what they are about to read,
  /// and must agree on that. Then they `read`, if there is a restart.
  bool get(const std::function<std::string(Run&, const RestartInput*)>& prepare,
           const std::function<bool(Run&, RestartInput&)>& read);

  void start();
  void step(std::int64_t n);
  void write_restart(const std::optional<std::string>& path);
  void flush();
  void close();

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Meters& meters() const { return bridge_.meters; }
  /// Null unless it is running.
  [[nodiscard]] const Run* run() const { return run_ ? &*run_ : nullptr; }
  /// These hold after the run has ended, too.
  [[nodiscard]] Moment moment() const;
  [[nodiscard]] std::vector<std::string> files() const;

 private:
  Run& running(std::string_view call);
  /// Collective. Throws the kept mistakes if any rank has some, or else what `check` throws.
  void raise_mistakes(const std::function<void()>& check = [] {});
  /// Runs an action that cannot be taken up again if it fails, and ends the run if it does.
  void or_end_run(const std::function<void()>& action);
  void end_run();

  LogSink host_log_;
  LogSink root_log_;
  Communicator comm_;
  Findings config_findings_;
  Settings settings_;
  Bridge bridge_;
  Moment moment_;
  std::optional<Description> description_{std::in_place};  ///< Until start().
  Findings mistakes_;
  std::optional<Run> run_;
  std::vector<std::string> files_;
  std::string why_ended_;
  std::string_view state_in_doubt_;  ///< Why the host's state may not be that of nstep, if so.
  int exceptions_at_birth_ = std::uncaught_exceptions();
};

}  // namespace landio
