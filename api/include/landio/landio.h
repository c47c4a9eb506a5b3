/* landio's C interface (C99). It mirrors landio.hpp, whose comments describe each call.
 *
 * Calls that return a landio_status are collective, and give the same status and message on all
 * ranks. So are landio_destroy, and the puts after landio_begin_restart. The others never
 * communicate. A mistake in a call without a status is kept, and returned on all ranks by the next
 * call that has one.
 *
 * Start each struct that has a `struct_size` from its LANDIO_*_INIT, then set members by name.
 * Such structs grow at their end, so older programs keep working. A null pointer to options, or a
 * null string in them, means the default. Strings are copied.
 */
#ifndef LANDIO_LANDIO_H
#define LANDIO_LANDIO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "landio/mpi_comm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN: this is C. */

/* ---- Errors ---- */

typedef int landio_status;
enum {
  LANDIO_OK = 0,
  LANDIO_ERROR_USAGE = 1,
  LANDIO_ERROR_CONFIG = 2,
  LANDIO_ERROR_IO = 3,
  LANDIO_ERROR_BAD_FILE = 4,
  LANDIO_ERROR_NONFINITE = 5,
  LANDIO_ERROR_INTERNAL = 6
};

/* A collective call sets `*error` to a new error, which the caller frees, or to NULL on success.
 * `error` itself may be NULL. */
typedef struct landio_error landio_error;
const char* landio_error_message(const landio_error* error);
void landio_error_free(landio_error* error);

/* ---- Arrays ---- */

typedef int landio_level;
enum {
  LANDIO_GRIDCELL = 0,
  LANDIO_TOPOUNIT = 1,
  LANDIO_LANDUNIT = 2,
  LANDIO_COLUMN = 3,
  LANDIO_PFT = 4,
  LANDIO_GLOBAL = 5
};

typedef int landio_type;
enum {
  LANDIO_FLOAT64 = 0,
  LANDIO_FLOAT32 = 1,
  LANDIO_INT32 = 2,
  LANDIO_INT64 = 3,
  LANDIO_LOGICAL8 = 4,
  LANDIO_LOGICAL32 = 5
};

#define LANDIO_MISSING 1.0e36
#define LANDIO_MISSING_INT (-9999)

typedef struct landio_axis {
  int id;
  int64_t size;
} landio_axis;

/* For the get calls, which need no named axis. */
landio_axis landio_axis_of_size(int64_t size);

/* A view of the host's memory, made by the functions below. All zero means "not given". */
typedef struct landio_array {
  const void* data;
  int64_t points;
  ptrdiff_t stride; /* In bytes. Set it for points that are not adjacent. */
  landio_type type;
  bool given;
  bool writable;
  int axes;
  struct {
    landio_axis axis;
    ptrdiff_t stride;
  } layers[6]; /* Room to grow: a Recorder takes two axes. */
} landio_array;

/* `points` adjacent values. `data` may be NULL if there are none. */
landio_array landio_array_of(void* data, landio_type type, int64_t points);
landio_array landio_const_array_of(const void* data, landio_type type, int64_t points);
/* Adds an axis whose positions lie `stride` bytes apart. Axes keep this order in files. */
landio_array landio_along(landio_array values, landio_axis axis, ptrdiff_t stride);
/* Read `values` as [layer][point], and as [point][layer]. */
landio_array landio_layered(landio_array values, landio_axis axis);
landio_array landio_interleaved(landio_array values, landio_axis axis);

/* ---- Clock, configuration and log ---- */

typedef int landio_calendar;
enum { LANDIO_NOLEAP = 0, LANDIO_GREGORIAN = 1, LANDIO_ALL_LEAP = 2, LANDIO_DAY360 = 3 };

typedef int landio_start_type;
enum { LANDIO_STARTUP = 0, LANDIO_CONTINUE_RUN = 1, LANDIO_BRANCH = 2 };

typedef struct landio_date {
  int year, month, day, second;
} landio_date;

typedef struct landio_clock {
  size_t struct_size;
  landio_calendar calendar;
  landio_date start;
  int64_t dt;            /* Seconds. */
  landio_date reference; /* All zero: `start`. */
} landio_clock;

/* Set `path` or `yaml`, or neither for all defaults. */
typedef struct landio_config {
  size_t struct_size;
  const char* path;
  const char* yaml;
  const char* group;
  const char* defaults; /* As for Config::with_defaults. */
} landio_config;

typedef int landio_severity;
enum { LANDIO_SEVERITY_NOTE = 0, LANDIO_SEVERITY_WARNING = 1, LANDIO_SEVERITY_ERROR = 2 };

typedef void (*landio_log_sink)(void* context, landio_severity severity, const char* message);

/* ---- Descriptions and results ---- */

typedef struct landio_grid {
  size_t struct_size;
  landio_array lat, lon, ids, area;
  int64_t unstructured_size;
  int64_t first_index;
  landio_array cell_lat, cell_lon;
  landio_array mesh_ids, mesh_lat, mesh_lon, corner_lat, corner_lon;
  landio_array landfrac;
} landio_grid;

typedef struct landio_subgrid {
  size_t struct_size;
  landio_array parent, weight, type, active, weight_in_cell;
  int64_t first_index;
  landio_array changing_type;
} landio_subgrid;

typedef struct landio_axis_options {
  size_t struct_size;
  const char *units, *long_name;
  const char* positive;
  landio_array bounds;
} landio_axis_options;

typedef struct landio_field_options {
  size_t struct_size;
  const char *units, *long_name, *standard_name, *avgflag;
  bool default_on, absent_as_zero;
  const char* landunit_mask;
  landio_array column_scale, layers_present;
  bool on_grid;
  const double* missing_value; /* Copied. NULL: that of landio_set_missing_value. */
} landio_field_options;

typedef struct landio_state_options {
  size_t struct_size;
  const char *units, *long_name;
  bool optional;
  const char* const* former_names; /* Ends with NULL. */
} landio_state_options;

typedef struct landio_get_options {
  size_t struct_size;
  const char* const* former_names; /* Ends with NULL. */
} landio_get_options;

typedef struct landio_put_options {
  size_t struct_size;
  const char *units, *long_name;
  bool shape_only, points_last;
} landio_put_options;

typedef struct landio_timers {
  size_t struct_size;
  double sample_seconds, exchange_seconds, write_seconds, read_seconds;
  double verify_seconds, compress_seconds;
  int64_t bytes_written, bytes_read;
  double wait_seconds;
} landio_timers;

/* Made only by landio_read_domain. */
typedef struct landio_domain {
  int64_t unstructured_size;
  int64_t lat_size, lon_size;
  const double *lat, *lon;
  int64_t cells; /* The length of the arrays below. */
  const int64_t* ids;
  const double *area, *frac, *cell_lat, *cell_lon;
  bool has_area;
  int64_t mesh_points, corners; /* The lengths of the arrays below, as in landio_grid. */
  const int64_t* mesh_ids;
  const double *mesh_lat, *mesh_lon, *corner_lat, *corner_lon;
  bool has_frac;
} landio_domain;

/* clang-format off */
#define LANDIO_CLOCK_INIT {.struct_size = sizeof(landio_clock), .start = {1, 1, 1, 0}, .dt = 1800}
#define LANDIO_CONFIG_INIT {.struct_size = sizeof(landio_config)}
#define LANDIO_GRID_INIT {.struct_size = sizeof(landio_grid)}
#define LANDIO_SUBGRID_INIT {.struct_size = sizeof(landio_subgrid)}
#define LANDIO_AXIS_OPTIONS_INIT {.struct_size = sizeof(landio_axis_options)}
#define LANDIO_FIELD_OPTIONS_INIT {.struct_size = sizeof(landio_field_options), .default_on = true}
#define LANDIO_STATE_OPTIONS_INIT {.struct_size = sizeof(landio_state_options)}
#define LANDIO_GET_OPTIONS_INIT {.struct_size = sizeof(landio_get_options)}
#define LANDIO_PUT_OPTIONS_INIT {.struct_size = sizeof(landio_put_options)}
#define LANDIO_TIMERS_INIT {.struct_size = sizeof(landio_timers)}
/* clang-format on */

/* ---- The recorder ---- */

typedef struct landio_recorder landio_recorder;

const char* landio_version(void);

/* `*found` is false for a startup run, and the other results, which may be NULL, are left. */
landio_status landio_resume_point(MPI_Comm comm, const landio_config* config, bool* found,
                                  landio_clock* clock, int64_t* nstep, landio_date* now,
                                  landio_error** error);

/* `*io` is NULL after a failure. `log` may be NULL. */
landio_status landio_create(landio_recorder** io, MPI_Comm comm, const landio_config* config,
                            const landio_clock* clock, landio_log_sink log, void* log_context,
                            landio_error** error);
/* Collective. Closes if landio_close was not called, logging any error, and frees `io`. */
void landio_destroy(landio_recorder* io);

/* Returns how many cells this rank owns, and stores up to `capacity` of them. */
int64_t landio_deal_cells(landio_recorder* io, int64_t land_cells, int64_t* cells,
                          int64_t capacity);
landio_status landio_read_domain(landio_recorder* io, const char* path, landio_domain** domain,
                                 landio_error** error);
/* Points the members of `grid` at `domain`. */
void landio_domain_grid(const landio_domain* domain, landio_grid* grid);
void landio_domain_free(landio_domain* domain);

void landio_set_grid(landio_recorder* io, const landio_grid* grid);
void landio_add_level(landio_recorder* io, landio_level level, const landio_subgrid* subgrid);
void landio_name_type(landio_recorder* io, landio_level level, int32_t code, const char* name);
void landio_add_items(landio_recorder* io, const char* items, landio_level level,
                      landio_array counts);
landio_axis landio_add_axis(landio_recorder* io, const char* name, int64_t size);
landio_axis landio_add_axis_coordinates(landio_recorder* io, const char* name,
                                        landio_array coordinates,
                                        const landio_axis_options* options);
void landio_set_missing_value(landio_recorder* io, double value);
void landio_add_field(landio_recorder* io, const char* name, landio_level level,
                      landio_array values, const landio_field_options* options);
void landio_add_constant(landio_recorder* io, const char* name, landio_level level,
                         landio_array values, const landio_field_options* options);
void landio_add_state(landio_recorder* io, const char* name, landio_level level,
                      landio_array values, const landio_state_options* options);
void landio_set_attribute_text(landio_recorder* io, const char* name, const char* text);
void landio_set_attribute_int(landio_recorder* io, const char* name, int value);
void landio_set_attribute_int64(landio_recorder* io, const char* name, int64_t value);
void landio_set_attribute_double(landio_recorder* io, const char* name, double value);

landio_status landio_open_restart(landio_recorder* io, landio_error** error);
landio_status landio_start(landio_recorder* io, landio_error** error);

/* Returns how many lengths there are, or -1 if the name is not there, and stores up to `capacity`.
 */
int landio_restart_shape(landio_recorder* io, const char* name, int64_t* lengths, int capacity);
/* NULL if it is not there. Valid until the next such call or landio_destroy of `io`. */
const char* landio_restart_attribute(landio_recorder* io, const char* name);
landio_status landio_get(landio_recorder* io, const char* name, landio_level level,
                         landio_array values, bool* found, landio_error** error);
landio_status landio_get_counts(landio_recorder* io, const char* items, landio_level level,
                                landio_array counts, bool* found, landio_error** error);
landio_status landio_get_items(landio_recorder* io, const char* name, const char* items,
                               landio_array values, bool* found, landio_error** error);
landio_status landio_get_with_options(landio_recorder* io, const char* name, landio_level level,
                                      landio_array values, const landio_get_options* options,
                                      bool* found, landio_error** error);
landio_status landio_get_items_with_options(landio_recorder* io, const char* name,
                                            const char* items, landio_array values,
                                            const landio_get_options* options, bool* found,
                                            landio_error** error);

void landio_put(landio_recorder* io, const char* name, landio_level level, landio_array values,
                const landio_put_options* options);
void landio_put_counts(landio_recorder* io, const char* items, landio_level level,
                       landio_array counts);
void landio_put_items(landio_recorder* io, const char* name, const char* items, landio_array values,
                      const landio_put_options* options);
landio_status landio_begin_restart(landio_recorder* io, landio_error** error);

bool landio_restart_due(landio_recorder* io);
landio_status landio_step(landio_recorder* io, int64_t n, landio_error** error);
/* With a NULL `path`, commits a restart set and moves the pointer file. */
landio_status landio_write_restart(landio_recorder* io, const char* path, landio_error** error);
landio_status landio_flush(landio_recorder* io, landio_error** error);
/* Inquiries still work afterwards. */
landio_status landio_close(landio_recorder* io, landio_error** error);

landio_start_type landio_start_type_of(landio_recorder* io);
int64_t landio_nstep(landio_recorder* io);
landio_date landio_now(landio_recorder* io);
/* A list that ends with NULL, valid until the next landio_files or landio_destroy of `io`. */
const char* const* landio_files(landio_recorder* io);
void landio_timers_of(landio_recorder* io, landio_timers* timers);

/* NOLINTEND */

#ifdef __cplusplus
}
#endif

#endif
