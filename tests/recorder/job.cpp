#include "tests/recorder/job.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <stdexcept>

namespace landio::test {
namespace {

// With the wall-clock stamps fixed, whole files can be compared.
class FixedWallClock : public testing::Environment {
  void SetUp() override { setenv("SOURCE_DATE_EPOCH", "1000000000", 1); }
};

const auto* const fixed_wall_clock = testing::AddGlobalTestEnvironment(new FixedWallClock);

Config config_in(const std::string& folder, const std::string& config) {
  return Config::from_text(config + "output_dir: '" + folder + "'\n");
}

void execute(const Model& model, const Job& job, MPI_Comm comm, Outcome& outcome) {
  const auto log = [&](Severity severity, std::string_view line) {
    EXPECT_EQ(rank_in(comm), 0) << "logged: " << line;
    outcome.log += std::string(line) + "\n";
    if (severity != Severity::note) outcome.warnings += std::string(line) + "\n";
  };
  // The arrays outlive the Recorder that borrows them.
  std::optional<Host> host;
  Recorder io(comm, config_in(job.folder, job.config), model.clock, log);
  host.emplace(model, comm, io, job.layout);
  const auto call = [&](const Hook& hook) {
    if (hook) hook(io, *host);
  };
  host->describe(io);
  call(job.described);
  io.start();
  outcome.last_step = io.nstep();
  if (!job.started && io.start_type() != StartType::startup) {
    EXPECT_TRUE(host->has_state_of(io.nstep()));
  }
  call(job.started);
  for (std::int64_t step = io.nstep() + 1; step <= job.until; ++step) {
    host->advance(step);
    call(job.before_step);
    io.step(step);
    outcome.last_step = step;
    if (std::count(job.restarts.begin(), job.restarts.end(), step) > 0) io.write_restart();
    call(job.after_step);
  }
  io.close();
  outcome.files = io.files();
  call(job.closed);
}

void expect_same_on_all(MPI_Comm comm, const Outcome& outcome) {
  const std::string mine =
      outcome.error
          ? std::to_string(static_cast<int>(outcome.error->kind())) + ", after step " +
                std::to_string(outcome.last_step.value_or(-1)) + ": " + outcome.error->what()
          : "no error";
  const std::size_t own = std::hash<std::string>()(mine);
  std::size_t roots = own;
  MPI_Bcast(&roots, sizeof roots, MPI_BYTE, 0, comm);
  EXPECT_EQ(own, roots) << "rank 0 did not end like this: " << mine;
}

}  // namespace

Outcome try_run(const Model& model, const Job& job) {
  Outcome outcome;
  on_ranks(job.ranks, [&](MPI_Comm comm) {
    outcome.error = error_of([&] { execute(model, job, comm, outcome); });
    expect_same_on_all(comm, outcome);
  });
  return outcome;
}

Outcome run(const Model& model, const Job& job) {
  Outcome outcome = try_run(model, job);
  if (outcome.error && is_root()) {
    ADD_FAILURE() << outcome.error->what() << "\non " << job.ranks << " ranks, with\n"
                  << job.config;
  }
  return outcome;
}

testing::AssertionResult is_refused(const Model& model, const Job& job, ErrorKind kind,
                                    const Words& words) {
  const Outcome outcome = try_run(model, job);
  if (!is_root()) return testing::AssertionSuccess();
  if (outcome.error && outcome.last_step) {
    return testing::AssertionFailure() << "only after start(): " << outcome.error->what();
  }
  return is_error(outcome.error, kind, words);
}

Recorder quiet_recorder(MPI_Comm comm, const std::string& folder, const std::string& config,
                        const Clock& clock) {
  return {comm, config_in(folder, config), clock, [](Severity, std::string_view) {}};
}

void set_row(Recorder& io, int length, const std::vector<std::int64_t>& ids) {
  const Values lat{0};
  Values lon(length);
  std::iota(lon.begin(), lon.end(), 0.0);
  io.set_grid({.lat = lat, .lon = lon, .ids = ids});
}

std::string only_file(const std::string& folder, const std::string& part) {
  const auto names = names_in(folder, part);
  if (names.size() != 1) {
    throw std::runtime_error("not one file with " + part + " among " +
                             testing::PrintToString(names_in(folder)));
  }
  return folder + "/" + names[0];
}

std::string all_fields_on(int tape, const Model& model) {
  std::string line = "hist_fincl" + std::to_string(tape) + ":\n";
  for (const auto& field : model.fields) line += "  - " + field.name + "\n";
  return line;
}

}  // namespace landio::test
