!> Naming a run's configuration, and asking where that run resumes.
module landio_configs
  use landio_mpi, only: MPI_Comm
  use landio_arguments
  implicit none
  private
  public :: landio_config, landio_config_from_file, landio_config_from_text, landio_resume_point
  public :: config_struct

  !> All defaults, unless it comes from one of the two functions below.
  type :: landio_config
    private
    character(:, kind=c_char), allocatable :: path, yaml, group, defaults
  end type

  !> Collective. `found` is false for a startup run, and the other results are left as they are.
  interface landio_resume_point
    module procedure resume_point_handle, resume_point_f08
  end interface

contains

  function landio_config_from_file(path, group, defaults) result(config)
    character(*), intent(in) :: path
    character(*), intent(in), optional :: group, defaults
    type(landio_config) :: config
    config%path = c_text(path)
    if (present(group)) config%group = c_text(group)
    if (present(defaults)) config%defaults = c_text(defaults)
  end function

  function landio_config_from_text(yaml, group, defaults) result(config)
    character(*), intent(in) :: yaml
    character(*), intent(in), optional :: group, defaults
    type(landio_config) :: config
    config%yaml = c_text(yaml)
    if (present(group)) config%group = c_text(group)
    if (present(defaults)) config%defaults = c_text(defaults)
  end function

  function config_struct(config) result(struct)
    type(landio_config), intent(in), target :: config
    type(c_config) :: struct
    struct%struct_size = c_sizeof(struct)
    if (allocated(config%path)) struct%path = c_loc(config%path)
    if (allocated(config%yaml)) struct%yaml = c_loc(config%yaml)
    if (allocated(config%group)) struct%group = c_loc(config%group)
    if (allocated(config%defaults)) struct%defaults = c_loc(config%defaults)
  end function

  subroutine resume_point_handle(comm, config, found, clock, nstep, now, stat, errmsg)
    integer, intent(in) :: comm
    type(landio_config), intent(in), target :: config
    logical, intent(out) :: found
    type(landio_clock), intent(inout), optional :: clock
    integer(c_int64_t), intent(inout), optional :: nstep
    type(landio_date), intent(inout), optional :: now
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_clock) :: saved
    type(landio_date) :: saved_now
    integer(c_int64_t) :: saved_nstep
    integer(c_flag) :: resumes
    type(c_ptr) :: error
    integer(c_int) :: status

    saved%struct_size = c_sizeof(saved)
    saved_nstep = 0
    status = c_resume_point(comm, config_struct(config), resumes, saved, saved_nstep, saved_now, &
                            error)
    call finish(status, error, stat, errmsg)
    found = resumes /= 0
    if (.not. found) return
    if (present(clock)) clock = &
      landio_clock(saved%calendar, saved%start, int(saved%dt), saved%reference)
    if (present(nstep)) nstep = saved_nstep
    if (present(now)) now = saved_now
  end subroutine

  subroutine resume_point_f08(comm, config, found, clock, nstep, now, stat, errmsg)
    type(MPI_Comm), intent(in) :: comm
    type(landio_config), intent(in) :: config
    logical, intent(out) :: found
    type(landio_clock), intent(inout), optional :: clock
    integer(c_int64_t), intent(inout), optional :: nstep
    type(landio_date), intent(inout), optional :: now
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call resume_point_handle(comm%MPI_VAL, config, found, clock, nstep, now, stat, errmsg)
  end subroutine

end module
