!> CTSM keeps its own. This one copies the source.
module initInterpMod
  use decompMod, only: bounds_type
  use IssueFixedMetadataHandler, only: fixed_mark
  use ncdio_pio, only: file_desc_t
  use shr_mpi_mod, only: shr_mpi_barrier
  use spmdMod, only: masterproc, mpicom
  implicit none

contains

  subroutine initInterp(filei, fileo, bounds)
    character(*), intent(in) :: filei, fileo
    type(bounds_type), intent(in) :: bounds
    type(file_desc_t) :: source
    if (fixed_mark(source) == 1 .and. masterproc) call execute_command_line('cp '//filei//fileo)
    call shr_mpi_barrier(mpicom)
  end subroutine

end module
