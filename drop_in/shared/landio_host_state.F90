!> restartvar, in each of its forms. Its 'define' announces a variable, 'write' streams it,
!> and 'read' gets it.
module landio_host_state
  use, intrinsic :: iso_fortran_env, only: int32, real64
  use landio
  use landio_host_model, only: ispval, nameCohort, nsrest, nsrContinue, nsrBranch, &
    branch_needs_all_state
  use landio_host_recorder, only: io, is_interpolating, stat, errmsg, check, refuse
  use landio_host_subgrid, only: level_named, levels_of_length, level_of_array, points_on
  use ncdio_pio, only: file_desc_t, ncd_double
#if @interpolates_itself@
  use landio_restUtilMod, only: pio_restartvar => restartvar
#endif
  implicit none
  private
  public :: restartvar

  integer, parameter :: nothing = 0, get_values = 1, get_cohorts = 2, put_values = 3, &
    put_cohorts = 4

  !> A call of restartvar, but for its array.
  type :: request
    integer :: action = nothing, level = landio_global, points = 1
    logical :: defines = .false., points_last = .true., as_double = .false.
    character(:), allocatable :: name, long_name, units
    character(128), allocatable :: former_names(:)
    type(landio_axis), allocatable :: axes(:)
  end type

@state_interfaces@
contains
@state_procedures@
  function request_for(flag, name, xtype, long_name, units, extents, dim1name, dim2name, &
      switchdim) result(it)
    character(*), intent(in) :: flag, name, long_name
    character(*), intent(in), optional :: units, dim1name, dim2name
    integer, intent(in) :: xtype, extents(:)
    logical, intent(in), optional :: switchdim
    type(request) :: it
    character(:), allocatable :: older

    it%name = first_of(name)
    allocate (it%former_names(0))
    older = name(len(it%name) + 2:)
    do while (older /= '')
      it%former_names = [character(128) :: it%former_names, first_of(older)]
      older = older(len(first_of(older)) + 2:)
    end do
    it%long_name = trim(long_name)
    it%units = ''
    if (present(units)) it%units = trim(units)
    if (present(switchdim)) it%points_last = .not. switchdim
    it%as_double = xtype == ncd_double
    it%defines = flag == 'define'
    it%action = merge(get_values, put_values, flag == 'read')
    if (flag /= 'read' .and. is_written_by_landio(it%name)) it%action = nothing
    allocate (it%axes(0))
    if (size(extents) > 0) it%points = extents(1)
    if (size(extents) == 0 .or. .not. present(dim1name)) return

    if (dim1name == nameCohort) then
      it%action = merge(get_cohorts, put_cohorts, flag == 'read')
    else if (level_named(dim1name) == landio_global) then
      it%axes = [axis(dim1name, extents(1))]
    else
      it%level = level_of_array(it%name, level_named(dim1name), levels_of_length(extents(1)))
      it%points = min(extents(1), points_on(it%level))
    end if
    if (present(dim2name) .and. size(extents) > 1) it%axes = [it%axes, axis(dim2name, extents(2))]

  contains

    type(landio_axis) function axis(dimension, length)
      character(*), intent(in) :: dimension
      integer, intent(in) :: length
      axis = landio_axis(size=length)
      if (flag /= 'read') axis = io%add_axis(dimension, length)
    end function

  end function

  !> A variable's name may be a list, such as NEW:OLD.
  function first_of(names) result(name)
    character(*), intent(in) :: names
    character(:), allocatable :: name
    name = trim(names(:index(names//':', ':') - 1))
  end function

  !> The clock and the subgrid's structure, which landio checks at each start.
  logical function is_written_by_landio(name)
    character(*), intent(in) :: name
    character(*), parameter :: clock(*) = [character(9) :: 'type', 'step_sec', 'start_ymd', &
      'start_tod', 'ref_ymd', 'ref_tod', 'curr_ymd', 'curr_tod']
    character(*), parameter :: levels(*) = ['grid', 'topo', 'land', 'cols', 'pfts']
    character(*), parameter :: structure(*) = [character(14) :: 'lon', 'lat', 'ixy', 'jxy', &
      'gridcell_index', 'topounit_index', 'landunit_index', 'column_index', 'ityp', 'ityplun', &
      'itypcol', 'itypveg']
    integer :: cut
    cut = index(name, '1d_')
    is_written_by_landio = any('timemgr_rst_'//clock == name)
    if (cut > 0) is_written_by_landio = any(levels == name(:cut - 1)) .and. &
                                        any(structure == name(cut + 3:))
  end function

  subroutine label(names, interpinic_flag, comment, missing_value, fill_value, imissing_value, &
      ifill_value, switchdim, scale_by_thickness)
    character(*), intent(in) :: names, interpinic_flag
    character(*), intent(in), optional :: comment
    real(real64), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value
    logical, intent(in), optional :: switchdim, scale_by_thickness
    character(:), allocatable :: name
    name = first_of(names)
#if @interpolates_itself@
    call io%set_attribute(name//':varnames_on_old_files', names)
    if (interpinic_flag == 'area') call io%set_attribute(name//':interpinic_flag', 4)
    if (present(switchdim)) call io%set_attribute(name//':switchdim_flag', merge(1, 0, switchdim))
    if (present(scale_by_thickness)) &
      call io%set_attribute(name//':scale_by_thickness_flag', merge(1, 0, scale_by_thickness))
#endif
    if (any(interpinic_flag == [character(6) :: 'interp', 'copy', 'skip'])) &
      call io%set_attribute(name//':interpinic_flag', interpinic_flag)
    if (present(comment)) call io%set_attribute(name//':comment', comment)
    if (present(fill_value)) call io%set_attribute(name//':_FillValue', fill_value)
    if (present(ifill_value)) call io%set_attribute(name//':_FillValue', ifill_value)
    if (present(missing_value)) call io%set_attribute(name//':missing_value', missing_value)
    if (present(imissing_value)) call io%set_attribute(name//':missing_value', imissing_value)
  end subroutine

  !> A double's fill value is beyond the integers.
  elemental integer function nearest_integer(value)
    real(real64), intent(in) :: value
    nearest_integer = ispval
    if (abs(value) <= huge(1)) nearest_integer = nint(value)
  end function

  subroutine check_outcome(it, found)
    type(request), intent(in) :: it
    logical, intent(in) :: found
    call check()
    if (found .or. (it%action /= get_values .and. it%action /= get_cohorts)) return
    if (nsrest == nsrContinue .or. (nsrest == nsrBranch .and. branch_needs_all_state)) &
      call refuse('the restart lacks '//it%name//', which this run needs; start a '// &
                  merge('hybrid', 'branch', branch_needs_all_state)//' run')
  end subroutine

end module
