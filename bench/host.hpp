#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/contest.hpp"
#include "bench/model.hpp"
#include "landio/landio.hpp"

// Drives landio as a host does, through its public interface.
namespace landio::bench {

enum class Role { history, state };

/// Collective. A Recorder that writes to `folder` and holds the model's arrays in the
/// given role. `settings` are landio's keys; those set to "default" are left out.
Recorder described_recorder(const Bench& bench, Model& model, Role role, const Folder& folder,
                            const Choice& settings);
/// The same, started.
Recorder start_recorder(const Bench& bench, Model& model, Role role, const Folder& folder,
                        const Choice& settings);

/// The settings of landio that bear on the speed of reading and writing.
std::vector<Knob> landio_knobs(const Bench& bench);

/// `settings` and `more` together.
Choice with(Choice settings, const Choice& more);

/// One file per record, one record every `steps` steps.
Choice record_every(std::int64_t steps);

/// A tape that gets a new file at each run.
class Tape : public Contender {
 public:
  /// What a run's seconds cover.
  enum class Span {
    set_up,   ///< Making, describing and starting a Recorder.
    writing,  ///< The step that writes a record, less its sampling.
    hour,     ///< The two steps of an hourly record.
    to_close  ///< As `writing`, and closing the Recorder, which finishes compression.
  };

  struct Expected {
    std::vector<std::int64_t> site_cells{};  ///< Empty for a gridded tape.
    double tolerance = 0;
  };

  Tape(const Bench& bench, Model& model, Span span, const Choice& settings, Expected expected);

  double run() override;
  void check(Report& details) override;
  void clean() override { folder_.clear(); }
  /// Collective. The last run's file.
  [[nodiscard]] std::string path() const { return folder_.file_named(".h0."); }

 private:
  void start();
  void take_step();

  const Bench& bench_;
  Model& model_;
  Span span_;
  Choice settings_;
  Expected expected_;
  Folder folder_;
  std::optional<Recorder> recorder_;
};

/// A Tape with fixed settings.
Entry tape_entry(std::string name, const Bench& bench, Model& model, Tape::Span span,
                 const Choice& settings = {}, const Tape::Expected& expected = {});

}  // namespace landio::bench
