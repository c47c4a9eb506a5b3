!> The one recorder of this instance of the model: its creation, its log and its errors.
module landio_host_recorder
  use landio
  use landio_host_case, only: find_settings
  use landio_host_model, only: iulog, nsrest, nsrStartup
  use landio_host_namelist, only: host_settings
  use landio_host_subgrid, only: describe_subgrid
  use landio_io, only: io, is_interpolating
  use abortutils, only: endrun
  use shr_mpi_mod, only: shr_mpi_barrier, shr_mpi_bcast
  use shr_sys_mod, only: shr_sys_flush
  use spmdMod, only: masterproc, mpicom
  implicit none
  private
  public :: io, is_interpolating, create_recorder, close_recorder, check, refuse

  logical :: is_created = .false.
  logical, public :: is_started = .false.
  logical, public :: closes_after_restart = .false.

  !> Pass these to each collective call, and then call `check`.
  integer, public :: stat = landio_ok
  character(16384), public :: errmsg = ''

  type, extends(landio_log_sink) :: host_log
  contains
    procedure :: log => write_log
  end type

  interface
    subroutine landio_host_clock(clock)
      import :: landio_clock
      type(landio_clock), intent(out) :: clock
    end subroutine
  end interface

contains

  !> Does nothing while there is one. `restart` is finidat, finidat_interp_source or nrevsn.
  subroutine create_recorder(restart)
    character(*), intent(in) :: restart
    type(landio_config) :: config
    type(landio_clock) :: clock
    character(4096) :: path, rival
    logical :: found

    if (is_created) return
    path = ''
    rival = ''
    if (masterproc) call find_settings(path, rival)
    call shr_mpi_bcast(path, mpicom)
    call shr_mpi_bcast(rival, mpicom)
    if (rival /= '') call refuse(trim(path)//' and '//trim(rival)//' set different keys; put '// &
                                 "them all into the case's landio.yaml, and remove the other file")
    if (path /= '') then
      config = landio_config_from_file(trim(path), &
                                       defaults=host_settings(restart, is_interpolating))
    else
      config = landio_config_from_text('', defaults=host_settings(restart, is_interpolating))
    end if
    if (nsrest == nsrStartup) then
      call landio_host_clock(clock)
    else
      call landio_resume_point(mpicom, config, found, clock, stat=stat, errmsg=errmsg)
      call check()
    end if
    call io%create(mpicom, config, clock, host_log(), stat, errmsg)
    call check()
    call describe_subgrid(io)
    is_created = .true.
    if (.not. masterproc .or. is_interpolating) return
    if (path == '') path = "landio.yaml, if the case's folder gets one"
    write (iulog, '(4a)') 'landio ', landio_version(), &
      ' writes history and restarts; its own keys are in ', trim(path)
  end subroutine

  subroutine close_recorder()
    call io%close(stat, errmsg)
    call check()
    call io%destroy()
    if (is_interpolating) is_created = .false.
    is_interpolating = .false.
  end subroutine

  subroutine check()
    if (stat /= landio_ok) call refuse(trim(errmsg))
  end subroutine

  !> Ends the run. All ranks must call it.
  subroutine refuse(message)
    character(*), intent(in) :: message
    if (masterproc) then
      write (iulog, '(2a)') 'landio: error: ', message
      call shr_sys_flush(iulog)
    end if
    ! The first rank to abort would take the log's writer with it.
    call shr_mpi_barrier(mpicom)
    call endrun(msg='landio: '//message)
  end subroutine

  subroutine write_log(self, severity, message)
    class(host_log), intent(inout) :: self
    integer, intent(in) :: severity
    character(*), intent(in) :: message
    character(*), parameter :: labels(0:2) = [character(9) :: '', ' warning:', ' error:']
    write (iulog, '(4a)') 'landio:', trim(labels(severity)), ' ', message
    call shr_sys_flush(iulog)
  end subroutine

end module
