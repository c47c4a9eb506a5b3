/* MPI_Comm, the one name of MPI's in landio's interface. */
#ifndef LANDIO_MPI_COMM_H
#define LANDIO_MPI_COMM_H

#ifndef LANDIO_SERIAL
#include <mpi.h>
#elif !defined(MPI_COMM_WORLD)
/* A serial landio ignores the communicator. Its type is that of mpi-serial, if the host has that.
 */
typedef int MPI_Comm; /* NOLINT(modernize-use-using): this is C. */
#endif

#endif
