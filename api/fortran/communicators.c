/* The calls that take an MPI_Comm, which Fortran cannot make. */
#include "landio/landio.h"

/* MPI_Comm_f2c aborts unless MPI is running, which landio reports as an error instead. */
static MPI_Comm communicator(int handle) {
#ifdef LANDIO_SERIAL
  return handle;
#else
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized && !finalized ? MPI_Comm_f2c(handle) : MPI_COMM_NULL;
#endif
}

landio_status landio_fortran_resume_point(int comm, const landio_config* config, bool* found,
                                          landio_clock* clock, int64_t* nstep, landio_date* now,
                                          landio_error** error) {
  return landio_resume_point(communicator(comm), config, found, clock, nstep, now, error);
}

landio_status landio_fortran_create(landio_recorder** io, int comm, const landio_config* config,
                                    const landio_clock* clock, landio_log_sink log,
                                    void* log_context, landio_error** error) {
  return landio_create(io, communicator(comm), config, clock, log, log_context, error);
}
