#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/recorder/host.hpp"
#include "tests/recorder/reference.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/netcdf_file.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scratch.hpp"

namespace landio::test {

using Hook = std::function<void(Recorder&, Host&)>;
using Values = std::vector<double>;

inline const std::string resume = "start_type: continue\n";

/// One execution of the model, from wherever the configuration starts it.
struct Job {
  std::string folder;    ///< Becomes `output_dir`.
  std::string config{};  ///< YAML, in whole lines.
  int ranks = 2;
  Layout layout = Layout::dealt;
  std::int64_t until = 0;                ///< The last step.
  std::vector<std::int64_t> restarts{};  ///< The steps after which it asks for one.
  Hook described{};
  /// By default, a run that resumes expects its state back.
  Hook started{};
  Hook before_step{};  ///< With the coming step's values in place.
  Hook after_step{};
  Hook closed{};
};

/// Known on rank 0.
struct Outcome {
  std::optional<Error> error;
  std::optional<std::int64_t> last_step;  ///< The last that step() finished; none unless started.
  std::string log;
  std::string warnings;
  std::vector<std::string> files;
};

/// Collective over the world. If the job throws, all its ranks must throw the same.
Outcome try_run(const Model& model, const Job& job);
/// The job must not throw.
Outcome run(const Model& model, const Job& job);
/// Whether the job throws this error before its first step.
testing::AssertionResult is_refused(const Model& model, const Job& job, ErrorKind kind,
                                    const Words& words = {});

/// For tests that drive a Recorder themselves: one that keeps its log to itself.
Recorder quiet_recorder(MPI_Comm comm, const std::string& folder, const std::string& config,
                        const Clock& clock = {.start = {2000, 1, 1}});
/// A grid of one row, all land, of which this rank owns `ids`.
void set_row(Recorder& io, int length, const std::vector<std::int64_t>& ids);

/// The one file in `folder` whose name contains `part`.
std::string only_file(const std::string& folder, const std::string& part);
/// `hist_fincl<tape>` with all of the model's fields.
std::string all_fields_on(int tape, const Model& model);

}  // namespace landio::test
