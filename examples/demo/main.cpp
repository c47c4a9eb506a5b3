#include <fmt/format.h>
#include <mpi.h>

#include <csignal>
#include <cstdio>
#include <landio/landio.hpp>

#include "arguments.hpp"
#include "catalogue.hpp"
#include "describe.hpp"
#include "model.hpp"
#include "stand_ins.hpp"
#include "world.hpp"

namespace demo {
namespace {

constexpr const char* built_in_config = R"(
caseid: daily
output_dir: demo-output
overwrite: true
restart_option: end
hist_nhtfrq: -24
hist_mfilt: 30
)";

constexpr std::int64_t default_days = 3;
constexpr std::int64_t progress_lines = 5;

void print_once(std::FILE* stream, const std::string& text) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 0) return;
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

// A run that resumes has its restart's clock. Flags that contradict it are for landio to refuse.
landio::Clock clock_for(const Arguments& arguments, const landio::Config& config) {
  const auto resumed = landio::resume_point(MPI_COMM_WORLD, config);
  landio::Clock clock = resumed ? resumed->clock : landio::Clock{.start = arguments.start};
  if (arguments.calendar) clock.calendar = *arguments.calendar;
  if (arguments.dt) clock.dt = std::chrono::seconds(*arguments.dt);
  return clock;
}

std::int64_t steps_for(const Arguments& arguments, std::chrono::seconds dt) {
  if (arguments.steps) return *arguments.steps;
  const std::chrono::days days(arguments.days.value_or(default_days));
  if ((days % dt).count() != 0) {
    throw WrongCall(fmt::format("{} days are no whole number of {} s steps; give --steps",
                                days.count(), dt.count()));
  }
  return days / dt;
}

void show_progress(const landio::Recorder& io, std::int64_t done, std::int64_t steps) {
  if (done * progress_lines / steps == (done - 1) * progress_lines / steps) return;
  const landio::Date now = io.now();
  print_once(stdout, fmt::format("{:3}%  step {}  {:04}-{:02}-{:02} {:02}:{:02}\n",
                                 100 * done / steps, io.nstep(), now.year, now.month, now.day,
                                 now.second / 3600, now.second / 60 % 60));
}

void show_timers(const landio::Timers& spent) {
  print_once(stdout,
             fmt::format(
                 "Rank 0 spent {:.2f} s sampling, {:.2f} s exchanging, {:.2f} s writing {:.1f} MB, "
                 "{:.2f} s verifying, {:.2f} s compressing and {:.2f} s waiting.\n",
                 spent.sample_seconds, spent.exchange_seconds, spent.write_seconds,
                 static_cast<double>(spent.bytes_written) / 1e6, spent.verify_seconds,
                 spent.compress_seconds, spent.wait_seconds));
}

void list_files(const landio::Recorder& io) {
  std::string list;
  for (const std::string& file : io.files()) list += fmt::format("  {}\n", file);
  print_once(stdout, list.empty() ? "No file was due.\n" : "Files written:\n" + list);
}

void run(const Arguments& arguments) {
  const auto config = arguments.config ? landio::Config::from_file(*arguments.config)
                                       : landio::Config::from_text(built_in_config);
  const Catalogue catalogue = arguments.fields ? read_catalogue(*arguments.fields) : Catalogue{};
  const landio::Clock clock = clock_for(arguments, config);
  const std::int64_t steps = steps_for(arguments, clock.dt);
  const auto dt = static_cast<double>(clock.dt.count());

  landio::Recorder io(MPI_COMM_WORLD, config, clock);
  const landio::Domain domain =
      arguments.domain ? io.read_domain(*arguments.domain) : built_in_domain(io);
  Model model(domain, clock.start);
  StandIns stand_ins(MPI_COMM_WORLD, catalogue, model.surface);
  if (stand_ins.moved_to_gridcells()) {
    print_once(stdout, "The catalogue's fields are on the gridcell level, to save memory.\n");
  }

  const ModelAxes axes = describe_model(io, domain, model, catalogue);
  if (arguments.fields) {
    stand_ins.describe(io);
  } else {
    describe_fields(io, model, axes);
  }
  io.start();
  get_cohorts(io, model.plants);

  for (std::int64_t done = 1; done <= steps; ++done) {
    if (arguments.land_use) model.change_land_use(dt);
    model.advance(io.now(), dt);
    stand_ins.update(model);
    if (io.restart_due()) put_cohorts(io, model.plants);
    io.step(io.nstep() + 1);
    show_progress(io, done, steps);
  }
  put_cohorts(io, model.plants);  // For `restart_option: end`.
  io.close();
  show_timers(io.timers());
  list_files(io);
}

// Every rank meets the same WrongCall or landio::Error, so all of them can leave in good order.
int exit_status(int argc, char** argv) {
  try {
    const Arguments arguments = parse_arguments(argc, argv);
    if (arguments.answer.empty()) run(arguments);
    print_once(stdout, arguments.answer);
    return 0;
  } catch (const WrongCall& error) {
    print_once(stderr, fmt::format("landio-demo: {}\nSee landio-demo --help.\n", error.what()));
    return 2;
  } catch (const landio::Error& error) {
    print_once(stderr, fmt::format("landio-demo: {}\n", error.what()));
    return 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "landio-demo: %s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

}  // namespace
}  // namespace demo

int main(int argc, char** argv) {
  // A file-size limit should give a write error that names the file, not a silent death.
  std::signal(SIGXFSZ, SIG_IGN);
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);  // For OpenMP and `pio_async`.
  const int status = demo::exit_status(argc, argv);
  MPI_Finalize();
  return status;
}
