/* What the Fortran module cannot do in Fortran: find an array's strides, and make an MPI_Comm. */
#include <ISO_Fortran_binding.h>

#include "landio/landio.h"

void landio_fortran_locate(const CFI_cdesc_t* array, const void** data, size_t* element_size,
                           ptrdiff_t strides[CFI_MAX_RANK]) {
  *data = array->base_addr;
  *element_size = array->elem_len;
  for (int i = 0; i < array->rank; ++i) strides[i] = array->dim[i].sm;
}

/* MPI_Comm_f2c aborts unless MPI is running, which landio reports as an error instead. */
static MPI_Comm communicator(int handle) {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized && !finalized ? MPI_Comm_f2c(handle) : MPI_COMM_NULL;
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
