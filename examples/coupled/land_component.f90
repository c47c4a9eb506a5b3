!> The land as the coupler sees it: init, run and final, each in ELM's order.
module land_component
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, output_unit, real64
  use landio
  use land_io
  use land_model
  implicit none
  private
  public :: land_instance, land_init, land_run, land_final

  type :: land_instance
    private
    character(5) :: suffix
    type(land_state) :: state
    type(land_axes) :: axes
    type(landio_recorder) :: io
  end type

  type, extends(landio_log_sink) :: instance_log
    character(8) :: label
  contains
    procedure :: log => write_log
  end type

contains

  subroutine write_log(self, severity, message)
    class(instance_log), intent(inout) :: self
    integer, intent(in) :: severity
    character(*), intent(in) :: message
    write (merge(output_unit, error_unit, severity == landio_severity_note), '(3a)') &
      self%label, ': ', message
  end subroutine

  subroutine land_init(land, mpicom, config_path, instance, dt, first_step)
    type(land_instance), intent(inout), target :: land
    integer, intent(in) :: mpicom, instance, dt
    character(*), intent(in) :: config_path
    integer, intent(out) :: first_step
    type(landio_config) :: config
    type(landio_clock) :: clock
    integer(int64) :: saved_step
    logical :: resumes

    write (land%suffix, '(a,i4.4)') '_', instance
    config = landio_config_from_file(config_path, group='lnd'//land%suffix)
    clock = landio_clock(calendar=landio_noleap, start=landio_date(2000, 1, 1), dt=dt, &
                         reference=landio_date(1850, 1, 1))
    call landio_resume_point(mpicom, config, resumes, clock, saved_step)
    first_step = 0
    if (resumes) first_step = int(saved_step) + 1

    call land%io%create(mpicom, config, clock, log=instance_log('lnd'//land%suffix))
    call cold_start(land%state, mpicom, land%io%deal_cells(size(land_points)))
    call describe_subgrid(land%io, land%state, land%axes)
    call describe_history(land%io, land%state, land%axes)
    call describe_state(land%io, land%state, land%axes)
    call land%io%start()
    call get_restart(land%io, land%state)
  end subroutine

  subroutine land_run(land, nstep, air_temperature, restart_alarm)
    type(land_instance), intent(inout), target :: land
    integer, intent(in) :: nstep
    real(real64), intent(in) :: air_temperature
    logical, intent(in) :: restart_alarm

    call advance(land%state, nstep, air_temperature)
    if (restart_alarm .or. land%io%restart_due()) call put_restart(land%io, land%state)
    call land%io%step(nstep)
    if (restart_alarm) call land%io%write_restart()
  end subroutine

  !> Leaves initial conditions for other cases. The pointer file stays at the last alarm.
  subroutine land_final(land)
    type(land_instance), intent(inout), target :: land
    character(64) :: path
    write (path, '(3a,i0,a)') 'finidat', land%suffix, '.step', land%io%nstep(), '.nc'
    call put_restart(land%io, land%state)
    call land%io%write_restart(path)
    call land%io%close()
    call land%io%destroy()
  end subroutine

end module
