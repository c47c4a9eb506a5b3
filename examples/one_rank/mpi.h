/* Stands in for MPI in the example hosts of a serial build, as mpi-serial does in a real model. */
#ifndef LANDIO_ONE_RANK_MPI_H
#define LANDIO_ONE_RANK_MPI_H

#include <stdlib.h>

typedef int MPI_Comm;

#define MPI_COMM_WORLD 1
#define MPI_THREAD_FUNNELED 1

#define MPI_Init(argc, argv) ((void)(argc), (void)(argv))
#define MPI_Init_thread(argc, argv, wanted, provided) (MPI_Init(argc, argv), *(provided) = (wanted))
#define MPI_Finalize() ((void)0)
#define MPI_Abort(comm, status) (exit(status), (status))
#define MPI_Comm_rank(comm, rank) ((void)(comm), *(rank) = 0)
#define MPI_Comm_size(comm, size) ((void)(comm), *(size) = 1)
/* In place only. */
#define MPI_Allreduce(in_place, values, count, type, operation, comm) ((void)(comm))

#endif
