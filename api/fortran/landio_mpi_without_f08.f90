!> Stands in for mpi_f08's communicator type where MPI lacks that module. Hosts then pass integers.
module landio_mpi
  implicit none

  type :: MPI_Comm
    integer :: MPI_VAL
  end type

end module
