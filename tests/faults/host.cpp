// fault_host JOBS runs a tiny land model once for each line of the file JOBS:
//   "folder" last_step effect rank call on_all_ranks amount
// The folder holds land.yaml. Beside it appear <folder>.steps, with a byte for each step that
// returned, and for each rank <folder>.calls.<rank> and lastly <folder>.error.<rank>.
#include <mpi.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <landio/landio.hpp>
#include <string>
#include <vector>

#include "saboteur.hpp"

namespace {

constexpr int rows = 6;
constexpr int columns = 12;
constexpr int layers = 4;
constexpr int padding_layers = 128;  // Zeros, so that a file is worth compressing.

// Two of every three points are land, and each land cell has two columns.
class Model {
 public:
  explicit Model(landio::Recorder& io) {
    for (const std::int64_t cell : io.deal_cells(rows * columns * 2 / 3)) {
      parent_.insert(parent_.end(), 2, static_cast<int>(ids_.size()));
      weight_.insert(weight_.end(), {0.25, 0.75});
      ids_.push_back(cell * 3 / 2);
      water_.push_back(1.0 + cell);
      for (int k = 0; k < 2 * layers; ++k) heat_.push_back(270.0 + cell + 0.1 * k);
    }
    std::vector<double> lat(rows);
    std::vector<double> lon(columns);
    for (int j = 0; j < rows; ++j) lat[j] = 10.0 * j;
    for (int i = 0; i < columns; ++i) lon[i] = 30.0 * i;
    io.set_grid({.lat = lat, .lon = lon, .ids = ids_});
    io.add_level(landio::Level::column, {.parent = parent_, .weight = weight_});
    const auto heat = landio::interleaved(heat_, io.add_axis("levgrnd", layers));
    io.add_field("TSOI", landio::Level::column, heat, {.units = "K"});
    io.add_field("WATER", landio::Level::gridcell, water_, {.units = "mm"});
    padding_.resize(padding_layers * ids_.size());
    io.add_field("PADDING", landio::Level::gridcell,
                 landio::layered(padding_, io.add_axis("levpad", padding_layers)),
                 {.avgflag = "I", .default_on = false});
    io.add_state("T_SOISNO", landio::Level::column, heat);
    io.add_state("H2O", landio::Level::gridcell, water_);
  }

  // Every value depends on all before it, so that any wrong state shows in later files.
  void advance(std::int64_t step) {
    for (double& water : water_) water += 2 + std::sin(water + step);
    for (std::size_t k = 0; k < heat_.size(); ++k) {
      heat_[k] += std::cos(heat_[k] + water_[parent_[k / layers]]);
    }
  }

 private:
  std::vector<std::int64_t> ids_;
  std::vector<int> parent_;
  std::vector<double> weight_;
  std::vector<double> water_;
  std::vector<double> heat_;
  std::vector<double> padding_;
};

// Returns the error, or "" if there was none.
std::string run_model(const std::string& folder, std::int64_t last_step, int rank) {
  const auto log = [&](landio::Severity, std::string_view text) {
    std::ofstream(folder + ".log", std::ios::app) << text << '\n';
  };
  try {
    landio::Recorder io(MPI_COMM_WORLD, landio::Config::from_file("land.yaml"),
                        {.start = {2000, 1, 1}, .dt = std::chrono::seconds(3600)}, log);
    Model model(io);
    io.start();
    for (std::int64_t step = io.nstep() + 1; step <= last_step; ++step) {
      model.advance(step);
      io.step(step);
      if (rank == 0) std::ofstream(folder + ".steps", std::ios::app) << '.';
    }
    io.close();
  } catch (const landio::Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::vector<int> processes(ranks, getpid());
  MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, processes.data(), 1, MPI_INT, MPI_COMM_WORLD);

  std::ifstream jobs(argv[1]);
  std::string folder;
  std::int64_t last_step = 0;
  faults::Fault fault;
  while (jobs >> std::quoted(folder) >> last_step >> fault.effect >> fault.rank >> fault.call >>
         fault.on_all_ranks >> fault.amount) {
    std::filesystem::current_path(folder);
    faults::arm(folder, fault, rank, processes);
    const std::string error = run_model(folder, last_step, rank);
    const std::string calls = faults::disarm();
    std::ofstream(folder + ".calls." + std::to_string(rank)) << calls;
    std::ofstream(folder + ".error." + std::to_string(rank)) << error;
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
