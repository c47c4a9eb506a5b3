// starved_host RANK FIRST STRIDE: small runs on two ranks, in which allocation number FIRST,
// FIRST + STRIDE, ... of RANK fails. It prints each number first, since the run may abort.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <landio/landio.hpp>
#include <new>
#include <string>

namespace {

long allocations_left = -1;

// The host's part allocates nothing.
void run_job(const landio::Config& config, int rank) {
  using landio::Level;
  const std::array<double, 1> lat{0};
  const std::array<double, 2> lon{0, 1};
  const std::array<int, 1> ids{rank};
  const std::array<int, 1> parent{0};
  const std::array<double, 1> one{1};
  std::array<double, 1> steps{};
  landio::Recorder io(MPI_COMM_WORLD, config, {}, [](landio::Severity, std::string_view) {});
  io.set_grid({.lat = lat, .lon = lon, .ids = ids});
  io.add_level(Level::column, {.parent = parent, .weight = one});
  io.add_field("X", Level::column, steps);
  io.add_state("steps", Level::column, steps);
  io.start();
  if (steps[0] != static_cast<double>(io.nstep())) throw std::logic_error("the state is wrong");
  while (io.nstep() < (io.start_type() == landio::StartType::startup ? 3 : 4)) {
    ++steps[0];
    io.step(io.nstep() + 1);
  }
  io.put("put", Level::gridcell, one);
  io.write_restart();
  io.close();
}

}  // namespace

void* operator new(std::size_t size) {
  void* block = allocations_left-- == 0 ? nullptr : std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void operator delete(void* block) noexcept {
  std::free(block);
}
void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const bool starves = rank == std::stoi(argv[1]);
  for (long n = std::stol(argv[2]);; n += std::stol(argv[3])) {
    const std::string keys =
        "hist_nhtfrq: 2\nhist_mfilt: 2\nrestart_keep: 1\npio_numiotasks: 2\n"
        "pio_stride: 1\noutput_dir: run" +
        std::to_string(1000000 + n) + "\n";
    const auto startup = landio::Config::from_text(keys);
    const auto resume = landio::Config::from_text(keys + "start_type: continue");
    if (starves) {
      std::printf("trial %ld\n", n);
      std::fflush(stdout);
    }
    std::array<int, 2> totals{};  // Errors that name the cause, and failed allocations.
    MPI_Barrier(MPI_COMM_WORLD);
    allocations_left = starves ? n : -1;
    try {
      run_job(startup, rank);
      run_job(resume, rank);
    } catch (const landio::Error& error) {
      const bool names_cause = std::string_view(error.what()).find("memory") != std::string::npos;
      if (!names_cause) throw;
      totals[0] = 1;
    }
    totals[1] = starves && allocations_left < 0 ? 1 : 0;
    allocations_left = -1;
    MPI_Allreduce(MPI_IN_PLACE, totals.data(), 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (totals[0] == 1) throw std::logic_error("only one rank has the error");
    if (totals[1] == 0) break;
  }
  MPI_Finalize();
}
