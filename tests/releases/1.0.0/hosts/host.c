/* host CONFIG LAST_STEP: an unstructured grid with two landunits to a cell and a column to each.
 * It calls every function of landio.h. Rank 0 writes what landio answers to answers.txt. */
#include <landio/landio.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 5, POINTS = 2 * CELLS, LAYERS = 2, ITEMS = 2 * POINTS };

static FILE* answers;
static landio_error* error;

static int64_t cells, points;
static int32_t key[POINTS], cell_of[POINTS], landunit_of[POINTS], type[POINTS], active[POINTS];
static int32_t snl[POINTS], cohorts[POINTS];
static int64_t age[POINTS];
static float share[POINTS], ground[POINTS], dbh[ITEMS];
static double whole[POINTS], in_cell[POINTS], scale[POINTS], water[POINTS], frac[CELLS];
static double t_soil[POINTS][LAYERS], snow[LAYERS][POINTS], flux[LAYERS * POINTS];
static bool frozen[POINTS];

static void check(landio_status status) {
  if (status == LANDIO_OK) return;
  fprintf(stderr, "%s\n", landio_error_message(error));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void log_to(void* stream, landio_severity severity, const char* message) {
  if (severity != LANDIO_SEVERITY_NOTE) fprintf(stream, "%s\n", message);
}

static double noise(int64_t point, int64_t stream) {
  const int64_t x = (point * 7919 + stream * 104729) % 65521;
  return (double)((x * x + 17) % 65521 % 1000) / 7;
}

static landio_array doubles(double* values, int64_t count) {
  return landio_array_of(values, LANDIO_FLOAT64, count);
}

static landio_array integers(int32_t* values) {
  return landio_array_of(values, LANDIO_INT32, points);
}

static landio_array items(void) {
  int64_t count = 0;
  for (int p = 0; p < points; ++p) count += cohorts[p];
  return landio_array_of(dbh, LANDIO_FLOAT32, count);
}

static void describe_land(landio_recorder* io) {
  landio_domain* domain;
  check(landio_read_domain(io, "unstructured.nc", &domain, &error));
  int64_t dealt[CELLS];
  cells = landio_deal_cells(io, CELLS, dealt, CELLS);
  points = 2 * domain->cells;
  fprintf(answers, "domain %d %d %d\n", (int)domain->unstructured_size, domain->has_area,
          cells == domain->cells && cells == domain->lat_size && cells == domain->lon_size);
  for (int p = 0; p < points; ++p) {
    key[p] = (int32_t)(2 * domain->ids[p / 2] + p % 2);
    cell_of[p] = p / 2 + 1;
    landunit_of[p] = p;
    type[p] = p % 2 == 0 ? 1 : 5 + (int32_t)dealt[p / 2];
    share[p] = p % 2 == 0 ? 0.3F : 0.6F;
    whole[p] = 1;
    in_cell[p] = p % 2 == 0 ? 0.35 : 0.55;
    scale[p] = 1 + key[p] % 3 / 3.0;
    active[p] = key[p] == 3 ? 0 : -1;
    water[p] = domain->cell_lat[p / 2] + domain->cell_lon[p / 2];
    frac[p / 2] = domain->frac[p / 2];
  }
  landio_grid grid = LANDIO_GRID_INIT;
  landio_domain_grid(domain, &grid);
  landio_set_grid(io, &grid);
  landio_domain_free(domain);

  landio_subgrid landunits = LANDIO_SUBGRID_INIT;
  landunits.parent = integers(cell_of);
  landunits.first_index = 1;
  landunits.weight = landio_array_of(share, LANDIO_FLOAT32, points);
  landunits.type = integers(type);
  landio_add_level(io, LANDIO_LANDUNIT, &landunits);
  landio_subgrid columns = LANDIO_SUBGRID_INIT;
  columns.parent = integers(landunit_of);
  columns.weight = doubles(whole, points);
  columns.weight_in_cell = doubles(in_cell, points);
  columns.active = landio_array_of(active, LANDIO_LOGICAL32, points);
  landio_add_level(io, LANDIO_COLUMN, &columns);
  landio_set_attribute_text(io, "source", "frozen C host");
  landio_set_attribute_int(io, "member", 7);
  landio_set_attribute_double(io, "tuning", 0.1);
}

static void describe_arrays(landio_recorder* io) {
  static const double depth[LAYERS] = {0.5, 2};
  landio_axis_options axis = LANDIO_AXIS_OPTIONS_INIT;
  axis.units = "m";
  axis.long_name = "soil levels";
  const landio_axis levgrnd = landio_add_axis_coordinates(
      io, "levgrnd", landio_const_array_of(depth, LANDIO_FLOAT64, LAYERS), &axis);
  const landio_axis levsno = landio_add_axis(io, "levsno", LAYERS);
  const landio_array soil = landio_interleaved(doubles(t_soil[0], LAYERS * points), levgrnd);

  landio_field_options field = LANDIO_FIELD_OPTIONS_INIT;
  field.units = "K";
  field.long_name = "soil temperature";
  field.standard_name = "soil_temperature";
  field.landunit_mask = "veg_plus_lake";
  landio_add_field(io, "TSOI", LANDIO_COLUMN, soil, &field);
  landio_field_options layered = LANDIO_FIELD_OPTIONS_INIT;
  layered.avgflag = "X";
  layered.layers_present = integers(snl);
  layered.absent_as_zero = true;
  landio_add_field(io, "SNO_T", LANDIO_COLUMN,
                   landio_along(doubles(snow[0], points), levsno, sizeof snow[0]), &layered);
  landio_field_options scaled = LANDIO_FIELD_OPTIONS_INIT;
  scaled.default_on = false;
  scaled.column_scale = doubles(scale, points);
  landio_add_field(io, "FLUX", LANDIO_COLUMN,
                   landio_layered(doubles(flux, LAYERS * points), levgrnd), &scaled);
  landio_add_field(io, "TG", LANDIO_LANDUNIT, landio_array_of(ground, LANDIO_FLOAT32, points),
                   NULL);
  landio_array first_of_each_cell = doubles(water, cells);
  first_of_each_cell.stride = 2 * sizeof(double);
  landio_add_field(io, "WATER", LANDIO_GRIDCELL, first_of_each_cell, NULL);
  landio_add_constant(io, "landfrac", LANDIO_GRIDCELL, doubles(frac, cells), NULL);

  const bool resumes = landio_start_type_of(io) != LANDIO_STARTUP;
  const char* const former_names[] = {"T_OLD", NULL};
  landio_state_options state = LANDIO_STATE_OPTIONS_INIT;
  state.units = "K";
  state.long_name = "soil temperature";
  state.former_names = resumes ? former_names : NULL;
  landio_add_state(io, resumes ? "T_SOISNO" : "T_OLD", LANDIO_COLUMN, soil, &state);
  landio_add_state(io, "age", LANDIO_LANDUNIT, landio_array_of(age, LANDIO_INT64, points), NULL);
  landio_add_state(io, "frozen", LANDIO_COLUMN, landio_array_of(frozen, LANDIO_LOGICAL8, points),
                   NULL);
  landio_state_options optional = LANDIO_STATE_OPTIONS_INIT;
  optional.optional = true;
  if (resumes) landio_add_state(io, "added_later", LANDIO_COLUMN, integers(key), &optional);
}

static void get(landio_recorder* io) {
  bool found[3];
  check(landio_get(io, "WATER", LANDIO_COLUMN, doubles(water, points), &found[0], &error));
  check(landio_get_counts(io, "cohort", LANDIO_COLUMN, integers(cohorts), &found[1], &error));
  if (!found[1]) {
    for (int p = 0; p < points; ++p) cohorts[p] = key[p] % 3;
  }
  check(landio_get_items(io, "dbh", "cohort", items(), &found[2], &error));
  fprintf(answers, "get %d%d%d\n", found[0], found[1], found[2]);
}

static void put(landio_recorder* io) {
  landio_put_options options = LANDIO_PUT_OPTIONS_INIT;
  options.units = "mm";
  options.long_name = "stored water";
  landio_put(io, "WATER", LANDIO_COLUMN, doubles(water, points), &options);
  landio_put_counts(io, "cohort", LANDIO_COLUMN, integers(cohorts));
  landio_put_items(io, "dbh", "cohort", items(), NULL);
}

static void advance(int64_t step) {
  float* item = dbh;
  for (int p = 0; p < points; ++p) {
    age[p] += key[p] + step;
    frozen[p] = frozen[p] != (age[p] % 3 == 0);
    water[p] += noise(key[p], step);
    snl[p] = -(int32_t)((key[p] + step / 20) % (LAYERS + 1));
    ground[p] = (float)(age[p] % 7 == 0 ? LANDIO_MISSING : noise(key[p], step + 1));
    for (int j = 0; j < LAYERS; ++j) {
      t_soil[p][j] += noise(key[p] + j, step) / (frozen[p] ? 300 : 100);
      snow[j][p] = noise(key[p] + j, step + 2);
      flux[j * points + p] = noise(key[p] + j, step + 3);
    }
    for (int n = 0; n < cohorts[p]; ++n) *item++ += (float)noise(key[p] + n, step);
  }
}

static landio_recorder* create(const char* path) {
  landio_recorder* io;
  landio_clock clock = LANDIO_CLOCK_INIT;
  landio_config config = LANDIO_CONFIG_INIT;
  config.yaml = "unclosed: [";
  const landio_status refusal =
      landio_create(&io, MPI_COMM_WORLD, &config, &clock, NULL, NULL, &error);
  fprintf(answers, "refused %d%d%d\n", refusal == LANDIO_ERROR_CONFIG, io == NULL,
          landio_error_message(error)[0] != '\0');
  landio_error_free(error);

  config.yaml = NULL;
  config.path = path;
  config.group = "land";
  clock.calendar = LANDIO_DAY360;
  clock.start = (landio_date){1850, 12, 21, 0};
  clock.reference = (landio_date){1850, 1, 1, 0};
  clock.dt = 86400;
  bool found;
  int64_t nstep = -1;
  landio_date now = {0, 0, 0, 0};
  check(landio_resume_point(MPI_COMM_WORLD, &config, &found, &clock, &nstep, &now, &error));
  fprintf(answers, "resume_point %d %d %d-%d-%d\n", found, (int)nstep, now.year, now.month,
          now.day);
  check(landio_create(&io, MPI_COMM_WORLD, &config, &clock, log_to, stderr, &error));
  return io;
}

static void run(const char* path, int64_t last_step) {
  landio_recorder* io = create(path);
  describe_land(io);
  describe_arrays(io);
  check(landio_start(io, &error));
  fprintf(answers, "start %d %d\n", landio_start_type_of(io), (int)landio_nstep(io));
  get(io);
  for (int64_t step = landio_nstep(io) + 1; step <= last_step; ++step) {
    advance(step);
    if (landio_restart_due(io)) {
      fprintf(answers, "restart_due %d\n", (int)step);
      put(io);
    }
    check(landio_step(io, step, &error));
  }
  put(io);
  const bool resumed = landio_start_type_of(io) == LANDIO_CONTINUE_RUN;
  check(landio_write_restart(io, resumed ? "state.nc" : NULL, &error));
  check(landio_flush(io, &error));
  check(landio_close(io, NULL));

  const landio_date now = landio_now(io);
  fprintf(answers, "now %d-%d-%d-%d\n", now.year, now.month, now.day, now.second);
  for (const char* const* file = landio_files(io); *file != NULL; ++file) {
    fprintf(answers, "file %s\n", *file);
  }
  /* A later library, whose struct is longer, must not write past this one. */
  struct {
    landio_timers timers;
    int64_t beyond;
  } guarded = {LANDIO_TIMERS_INIT, 12345};
  landio_timers_of(io, &guarded.timers);
  fprintf(answers, "timers %d%d %d\n", guarded.timers.sample_seconds > 0,
          guarded.timers.bytes_written > 0, (int)guarded.beyond);
  fprintf(answers, "version %d\n", landio_version()[0] > '0');
  landio_destroy(io);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  answers = rank == 0 ? fopen("answers.txt", "w") : tmpfile();
  run(argv[1], atoi(argv[2]));
  fclose(answers);
  MPI_Finalize();
  return 0;
}
