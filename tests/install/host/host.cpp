#include <iostream>
#include <landio/landio.hpp>
#include <vector>

// 30 steps of 5 land cells on a 2 x 3 grid. Each cell has two columns of three layers.
static void run(MPI_Comm comm) {
  using landio::Level;
  landio::Recorder io(comm, landio::Config::from_file("land.yaml"),
                      {.start = {2000, 1, 1}, .dt = std::chrono::seconds(3600)});
  const std::vector<double> lat{-45, 45}, lon{0, 120, 240}, depth{0.5, 1, 2};
  const auto ids = io.deal_cells(5);
  const std::size_t columns = 2 * ids.size();
  std::vector<int> cell(columns);
  std::vector<double> weight(columns), t_soil(3 * columns, 280);
  for (std::size_t c = 0; c < columns; ++c) {
    cell[c] = static_cast<int>(c / 2);
    weight[c] = c % 2 == 0 ? 0.25 : 0.75;
  }

  io.set_grid({.lat = lat, .lon = lon, .ids = ids});
  io.add_level(Level::column, {.parent = cell, .weight = weight});
  const auto soil = io.add_axis("levgrnd", depth, {.units = "m"});
  io.add_field("TSOI", Level::column, landio::layered(t_soil, soil), {.units = "K"});
  io.add_state("T_SOISNO", Level::column, landio::layered(t_soil, soil));
  io.start();

  for (auto n = io.nstep() + 1, last = io.nstep() + 30; n <= last; ++n) {
    for (std::size_t i = 0; i < t_soil.size(); ++i) {
      const std::size_t c = i % columns;
      t_soil[i] += static_cast<double>(ids[c / 2] + n) * weight[c] / depth[i / columns];
    }
    io.step(n);
  }
  io.write_restart();
  io.close();
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 0;
  try {
    run(MPI_COMM_WORLD);
  } catch (const landio::Error& error) {
    std::cerr << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
