#include <landio/landio.h>
#include <stdio.h>

/* 30 steps of 5 land cells on a 2 x 3 grid. Each cell has two columns of three layers. */
static landio_status run(landio_recorder* io, landio_error** error) {
  const double lat[] = {-45, 45}, lon[] = {0, 120, 240}, depth[] = {0.5, 1, 2};
  int64_t ids[5];
  const int64_t cells = landio_deal_cells(io, 5, ids, 5), columns = 2 * cells;
  static int32_t cell[10];
  static double weight[10], t_soil[10][3];
  for (int c = 0; c < columns; ++c) {
    cell[c] = c / 2;
    weight[c] = c % 2 == 0 ? 0.25 : 0.75;
    t_soil[c][0] = t_soil[c][1] = t_soil[c][2] = 280;
  }

  landio_grid grid = LANDIO_GRID_INIT;
  grid.lat = landio_const_array_of(lat, LANDIO_FLOAT64, 2);
  grid.lon = landio_const_array_of(lon, LANDIO_FLOAT64, 3);
  grid.ids = landio_array_of(ids, LANDIO_INT64, cells);
  landio_set_grid(io, &grid);
  landio_subgrid subgrid = LANDIO_SUBGRID_INIT;
  subgrid.parent = landio_array_of(cell, LANDIO_INT32, columns);
  subgrid.weight = landio_array_of(weight, LANDIO_FLOAT64, columns);
  landio_add_level(io, LANDIO_COLUMN, &subgrid);
  landio_axis_options metres = LANDIO_AXIS_OPTIONS_INIT;
  metres.units = "m";
  const landio_axis soil = landio_add_axis_coordinates(
      io, "levgrnd", landio_const_array_of(depth, LANDIO_FLOAT64, 3), &metres);

  const landio_array layers =
      landio_interleaved(landio_array_of(t_soil, LANDIO_FLOAT64, 3 * columns), soil);
  landio_field_options options = LANDIO_FIELD_OPTIONS_INIT;
  options.units = "K";
  landio_add_field(io, "TSOI", LANDIO_COLUMN, layers, &options);
  landio_add_state(io, "T_SOISNO", LANDIO_COLUMN, layers, NULL);
  landio_status status = landio_start(io, error);

  for (int64_t n = landio_nstep(io) + 1, last = n + 29; status == LANDIO_OK && n <= last; ++n) {
    for (int c = 0; c < columns; ++c) {
      for (int j = 0; j < 3; ++j) t_soil[c][j] += (double)(ids[c / 2] + n) * weight[c] / depth[j];
    }
    status = landio_step(io, n, error);
  }
  if (status == LANDIO_OK) status = landio_write_restart(io, NULL, error);
  return status == LANDIO_OK ? landio_close(io, error) : status;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  landio_config config = LANDIO_CONFIG_INIT;
  config.path = "land.yaml";
  landio_clock clock = LANDIO_CLOCK_INIT;
  clock.start.year = 2000;
  clock.dt = 3600;

  landio_recorder* io;
  landio_error* error;
  landio_status status = landio_create(&io, MPI_COMM_WORLD, &config, &clock, NULL, NULL, &error);
  if (status == LANDIO_OK) status = run(io, &error);
  if (status != LANDIO_OK) fprintf(stderr, "%s\n", landio_error_message(error));
  landio_error_free(error);
  landio_destroy(io);
  MPI_Finalize();
  return status == LANDIO_OK ? 0 : 1;
}
