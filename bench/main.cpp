#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/commands.hpp"
#include "landio/landio.hpp"

namespace landio::bench {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_wrong_call = 2;

struct Command {
  std::string name;
  std::string summary;
  void (*measure)(const Bench&, Report&);
  std::vector<std::string> contenders{};  ///< For --only.
};

std::vector<Command> all_commands() {
  std::vector<std::string> writers{"landio", "plain", "floor"};
#ifdef LANDIO_BENCH_PEER
  writers.emplace_back("pio");
#endif
  return {
      {"write", "Write one history record", measure_write, writers},
      {"split", "Write one record with a file for each field", measure_split},
      {"sample", "Sample one step", measure_sample, {"landio", "floor", "plain_loop"}},
      {"computed",
       "What defined fields and totals add to a step",
       measure_computed,
       {"landio", "defined", "totals"}},
      {"restart", "Write, verify and read a restart of 500 variables", measure_restart, writers},
      {"interpolate",
       "Find donors in a restart of another grid, and read their state",
       measure_interpolate,
       {"landio", "plain", "tenth"}},
      {"memory", "Peak bytes per rank beyond the accumulators", measure_memory},
      {"async", "What a record adds to a run, with pio_async and without", measure_async},
      {"scale", "Set up and write ten times the cells, and the fields", measure_scale},
      {"sites", "Set up and write site tapes", measure_sites},
      {"tower", "A record at every step of one cell, beside NetCDF-C; on one rank", measure_tower},
      {"towers", "What a record at 170 towers adds to each step of a global run", measure_towers},
      {"map", "Write a remapped record, beside NCO's ncremap", measure_map},
      {"compress", "Size and time of compressed tapes", measure_compress}};
}

void add_command(CLI::App& app, const Command& command, Options& options) {
  CLI::App& sub = *app.add_subcommand(command.name, command.summary);
  sub.footer("Example:\n  mpirun -n " + std::string(command.name == "tower" ? "1" : "2") +
             " landio-bench " + command.name + " --grid 48x72 --json");
  CLI::Option* domain =
      sub.add_option("--domain", options.domain, "Domain file to take the land from")
          ->type_name("F.nc");
  sub.add_option("--grid", options.grid, "Size of the generated grid (96x144)")
      ->delimiter('x')
      ->expected(2)
      ->check(CLI::Range(2, 4000).description(""))
      ->option_text("ROWSxCOLUMNS")
      ->excludes(domain);
  sub.add_option("--fields", options.fields, "Catalogue of history fields (533 generated ones)")
      ->type_name("F.yaml");
  sub.add_option("--dir", options.directory, "Where files are written, and removed again (.)")
      ->type_name("DIR");
  if (command.name == "interpolate") {
    sub.add_option("--source", options.source, "Domain file of the restart (4/15 by 1/5 of --grid)")
        ->type_name("F.nc");
  }
  if (command.name != "memory") {
    sub.add_option("--repeats", options.repeats, "Timed runs of each contender (5)")
        ->check(CLI::Range(1, 1000));
  }
  if (!command.contenders.empty()) {
    sub.add_option("--only", options.only, "Contenders to run, with commas between (all)")
        ->delimiter(',')
        ->check(CLI::IsMember(command.contenders));
  }
  sub.add_flag("--json", options.json, "Print one JSON object");
}

class MpiSession {
 public:
  MpiSession() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  }
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession() { MPI_Finalize(); }

  [[nodiscard]] bool is_root() const { return rank_ == 0; }

 private:
  int rank_ = 0;
};

int measure(const Command& command, const Options& options) {
  const MpiSession mpi;
  try {
    const Bench bench(options);
    Report report;
    command.measure(bench, report);
    Report& workload = report.section("workload");
    workload.set_number("ranks", bench.comm().size());
    workload.set_text("land_source", options.domain.empty() ? "generated" : "file");
    if (mpi.is_root()) std::cout << (options.json ? report.json() + "\n" : report.text());
    return 0;
  } catch (const Error& error) {
    if (mpi.is_root()) std::cerr << "landio-bench: " << error.what() << '\n';
    return error.kind() == ErrorKind::usage ? exit_wrong_call : exit_failure;
  } catch (const std::exception& error) {
    // The other ranks do not know of this one.
    std::cerr << "landio-bench: " << error.what() << '\n';
    return MPI_Abort(MPI_COMM_WORLD, exit_failure);
  }
}

int run_program(int argc, char** argv) {
  CLI::App app("Measures landio beside the machine's limits, and beside PIO if built with it.",
               "landio-bench");
  app.set_version_flag("--version", std::string("landio-bench ") + version());
  app.require_subcommand(1);
  app.footer("Example:\n  mpirun -n 2 landio-bench write --grid 360x720 --repeats 3");
  Options options;
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) add_command(app, command, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    const MpiSession mpi;
    if (mpi.is_root()) app.exit(error);
    return error.get_exit_code() == 0 ? 0 : exit_wrong_call;
  }
  const std::string name = app.get_subcommands().front()->get_name();
  return measure(*std::ranges::find(commands, name, &Command::name), options);
}

}  // namespace
}  // namespace landio::bench

int main(int argc, char** argv) {
  return landio::bench::run_program(argc, argv);
}
