// sequence_host runs a land model of two cells once for each line of its standard input:
//   "folder" job forcing units victim call on_all_ranks word...
// The words are those of Job::perform. Rank `victim` is killed at its file operation number `call`.
// <folder>.yaml configures the job, and <folder>.journal gets a line for each word that returned.
// The answer on standard output is "@done", or "@signal N" from a lone rank that died.
#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <landio/landio.hpp>
#include <sstream>

#include "tests/faults/saboteur.hpp"
#include "tests/support/ranks.hpp"

namespace {

using landio::Level;
using landio::test::is_root;
using landio::test::world_size;

struct Request {
  std::string folder;
  int job = 0;
  int forcing = 0;
  std::string units;
};

class Job {
 public:
  Job(const Request& request, const std::string& config)
      : request_(request),
        io_(MPI_COMM_WORLD, landio::Config::from_file(config),
            {.start = {2000, 1, 1}, .dt = std::chrono::hours(1)},
            [](landio::Severity, std::string_view) {}) {
    for (const int cell : {0, 1}) {
      // Of several ranks, the first has no cell.
      if (world_size() > 1 && landio::test::rank_in(MPI_COMM_WORLD) != cell + 1) continue;
      parent_.push_back(static_cast<int>(ids_.size()));
      ids_.push_back(cell);
      weight_.push_back(1);
      water_.push_back(cell);
      carbon_.push_back(0);
    }
    const std::vector<double> lat{0};
    const std::vector<double> lon{0, 180};
    io_.set_grid({.lat = lat, .lon = lon, .ids = ids_});
    io_.add_level(Level::column, {.parent = parent_, .weight = weight_});
    io_.add_field("WATER", Level::column, water_, {.units = request.units});
    io_.add_state("WATER", Level::column, water_);
    io_.set_attribute("job", request.job);
  }

  [[nodiscard]] std::int64_t nstep() const { return io_.nstep(); }

  void perform(const std::string& word) {
    if (word == "start") {
      io_.start();
      io_.get("CARBON", Level::column, carbon_);
      if (io_.nstep() == 0) io_.step(0);
    } else if (word == "step" || word == "bad-step") {
      advance();
      step(word == "step" ? 1 : 1.5);
    } else if (word == "retry-step") {
      step(1);
    } else if (word == "second-job") {
      io_.flush();
      Job(request_, request_.folder + ".second.yaml").io_.start();
    } else if (word == "lose-lock") {
      io_.flush();
      lose_lock();
    } else if (word == "save-without-put") {
      io_.write_restart();
    } else if (word == "stream") {
      io_.put("CARBON", Level::column, carbon_, {.shape_only = true});
      io_.begin_restart();
      put();
      io_.write_restart();
    } else {
      put();
      if (word == "close") return io_.close();
      word == "save" ? io_.write_restart() : io_.write_restart(word.substr(word.find(':') + 1));
    }
  }

 private:
  // Where locks fail or reach one node, a second job sees only the file.
  static void lose_lock() {
    namespace fs = std::filesystem;
    for (const char* name : {"a.elm.lock", "b.elm.lock"}) {
      if (!fs::exists(name)) continue;
      fs::copy_file(name, "lock.tmp");
      fs::rename("lock.tmp", name);
    }
  }

  // As in model.py. Every value depends on all before it.
  void advance() {
    for (std::size_t p = 0; p < ids_.size(); ++p) {
      const auto water = static_cast<std::int64_t>(water_[p]);
      water_[p] = static_cast<double>((3 * water + io_.nstep() + request_.forcing) % 1009);
      carbon_[p] += water_[p];
    }
  }

  void step(double weight) {
    std::ranges::fill(weight_, weight);
    if (io_.restart_due()) put();
    io_.step(io_.nstep() + 1);
  }

  void put() { io_.put("CARBON", Level::column, carbon_); }

  Request request_;
  std::vector<std::int64_t> ids_;
  std::vector<int> parent_;
  std::vector<double> weight_;
  std::vector<double> water_;
  std::vector<double> carbon_;
  landio::Recorder io_;
};

// A job that lost its lock goes on as if nothing had happened, until it is refused.
void wake(std::unique_ptr<Job> rival) {
  for (const char* word : {"step", "step", "step", "save", "close"}) {
    try {
      rival->perform(word);
    } catch (const landio::Error&) {
      continue;
    }
  }
}

void run_words(const Request& request, std::istream& words, std::unique_ptr<Job>& rival) {
  auto job = std::make_unique<Job>(request, request.folder + ".yaml");
  for (std::string word; words >> word;) {
    std::string refusal;
    try {
      word == "wake-rival" ? wake(std::move(rival)) : job->perform(word);
    } catch (const landio::Error& error) {
      refusal = error.what();
    }
    std::ranges::replace(refusal, '\n', ' ');
    if (is_root()) {
      std::ofstream(request.folder + ".journal", std::ios::app)
          << job->nstep() << ' ' << refusal << '\n';
    }
    if (word == "start" && !refusal.empty()) return;
    if (word == "lose-lock") {
      rival = std::move(job);
      return;
    }
  }
}

// Empty at the end of the input.
std::string next_line() {
  std::string line;
  if (is_root()) std::getline(std::cin, line);
  line.resize(4096);
  landio::test::share_from_root(line);
  return line.substr(0, line.find('\0'));
}

void serve() {
  std::vector<int> processes(world_size(), getpid());
  MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, processes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::unique_ptr<Job> rival;
  while (true) {
    std::istringstream line(next_line());
    Request request;
    faults::Fault fault{.effect = "kill"};
    if (!(line >> std::quoted(request.folder) >> request.job >> request.forcing >> request.units >>
          fault.rank >> fault.call >> fault.on_all_ranks)) {
      return;
    }
    std::filesystem::current_path(request.folder);
    faults::arm(request.folder, fault, landio::test::rank_in(MPI_COMM_WORLD), processes);
    run_words(request, line, rival);
    faults::disarm();
    landio::test::wait_for_world();
    if (is_root()) std::cout << "@done" << std::endl;
  }
}

// Starting MPI costs more than ten jobs, so a lone rank leaves the dying to copies of itself.
void serve_in_children() {
  for (int status = 0;;) {
    if (fork() == 0) {
      serve();
      _exit(0);
    }
    wait(&status);
    if (!WIFSIGNALED(status)) return;
    std::cout << "@signal " << WTERMSIG(status) << std::endl;
  }
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  world_size() == 1 ? serve_in_children() : serve();
  MPI_Finalize();
}
