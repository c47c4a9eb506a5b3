#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "recorder/job.hpp"

namespace landio {

/// Takes a job through its steps and restarts. Methods that communicate throw the same error on
/// all ranks.
class Run : public Job {
 public:
  Run(const Communicator& its_comm, Bridge& its_bridge, const LogSink& its_log, Model its_model)
      : Job{its_comm, its_bridge, its_log, std::move(its_model)} {}

  [[nodiscard]] bool restart_due() const;
  [[nodiscard]] std::vector<std::string> files() const;
  /// Null after a cold start. Throws a usage error, locally, once a step has been taken.
  StateReader* open_reader();

  /// Local. Throws a usage error if `n` is not the next step, or the weights are invalid. Any other
  /// error leaves the history unusable. False for a step 0 that is ignored.
  bool prepare_step(std::int64_t n);
  /// These are collective. A failure in one leaves the history unusable.
  void advance(std::int64_t n);
  void flush();
  void close_history();

  /// These are collective. After a failure, abandon the restart.
  void begin_restart();
  void write_portion();
  void commit_restart();
  /// Before the start, which only a run that interpolates may do, it interpolates what it writes.
  void write_restart_alone(const std::string& path);
  /// Says so if a run that has restarts ends after its last one.
  void log_unsaved_steps() const;

 private:
  void close_reader();
  Dataset describe_begun_restart();
  void end_restart();
  void remember(const std::string& path);

  std::int64_t checked_weights_ = -1;  ///< The version that last passed.
  bool has_stepped_ = false;
  std::vector<std::string> files_;
  std::set<std::string> known_files_;
};

}  // namespace landio
