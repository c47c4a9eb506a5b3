!> The communicator type, from an MPI that has the module mpi_f08.
module landio_mpi
  use mpi_f08, only: MPI_Comm
  implicit none
end module
