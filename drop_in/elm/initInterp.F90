!> Takes the place of ELM's module. ELM has just written its cold start, of which landio holds
!> copies, and will read `fileo` as an ordinary finidat, with a new recorder.
module initInterpMod
  use landio_host_recorder, only: io, stat, errmsg, check, close_recorder
  use decompMod, only: bounds_type
  implicit none
  private
  public :: initInterp

contains

  subroutine initInterp(filei, fileo, bounds)
    character(*), intent(in) :: filei, fileo
    type(bounds_type), intent(in) :: bounds
    ! So that ELM, when it reads the result, refuses a source of another decomposition cascade.
    call io%set_attribute('decomp_cascade_state:interpinic_flag', 'copy')
    call io%write_restart(trim(fileo), stat=stat, errmsg=errmsg)
    call check()
    call close_recorder()
  end subroutine

end module
