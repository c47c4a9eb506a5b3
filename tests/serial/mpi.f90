!> Stands in for mpi-serial's module.
module mpi
  implicit none
  integer, parameter :: MPI_COMM_WORLD = 1
contains
  subroutine MPI_Init(ierror)
    integer, intent(out) :: ierror
    ierror = 0
  end subroutine

  subroutine MPI_Finalize(ierror)
    integer, intent(out) :: ierror
    ierror = 0
  end subroutine
end module
