!> MPI's module, for a compiler that MPI was not built with.
module mpi
  include 'mpif.h'
  external :: mpi_abort, mpi_allreduce, mpi_barrier, mpi_bcast  ! Those that tests import by name.
end module
