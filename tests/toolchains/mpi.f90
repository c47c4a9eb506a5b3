!> Open MPI's module, for a compiler that it was not built with. These are the parts of mpif.h but
!> for MPI_Sizeof, which needs a kind that flang lacks.
module mpi
  include 'mpif-config.h'
  include 'mpif-constants.h'
  include 'mpif-handles.h'
  include 'mpif-io-constants.h'
  include 'mpif-io-handles.h'
  include 'mpif-externals.h'
  include 'mpif-sentinels.h'
  external :: mpi_abort, mpi_allreduce, mpi_barrier, mpi_bcast  ! Those that tests import by name.
end module
