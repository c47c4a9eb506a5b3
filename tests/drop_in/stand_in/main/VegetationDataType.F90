!> The model's state, with every argument that ELM's own calls of restartvar use.
module VegetationDataType
  use ncdio_pio, only: file_desc_t, ncd_io, ncd_double, ncd_int, ncd_log, ncd_inqvdlen
  use restUtilMod
  use abortutils, only: endrun
  use elm_varcon, only: spval, ispval
  use elm_varctl, only: use_fates
  use elm_varpar, only: nlevgrnd, nlevsno, numrad
  use subgrid
  implicit none
  private
  public :: allocate_state, advance_state, restart_state

  double precision, pointer, public :: memory(:)
  double precision, pointer :: heat(:, :), albedo(:, :), heights(:)
  integer, pointer :: ages(:)
  logical, pointer :: frozen(:)
  integer :: steps_taken = 0

contains

  subroutine allocate_state()
    allocate (memory(bounds%begp:bounds%endp), albedo(bounds%begp:bounds%endp, numrad), &
              heat(bounds%begc:bounds%endc, 1 - nlevsno:nlevgrnd), &
              heights(cohorts_in_cell*size(cell_ids)), source=0.0d0)
    allocate (ages(bounds%begl:bounds%endl), source=0)
    allocate (frozen(bounds%begc:bounds%endc), source=.false.)
  end subroutine

  !> Each array is a sum over the steps, so one that a restart loses stays wrong.
  subroutine advance_state(step)
    integer, intent(in) :: step
    integer :: layer
    memory = memory + sample(pfts_in_cell, 0, step)
    do layer = 1 - nlevsno, nlevgrnd
      heat(:, layer) = heat(:, layer) + sample(columns_in_cell, layer, step)
    end do
    do layer = 1, numrad
      albedo(:, layer) = albedo(:, layer) + sample(pfts_in_cell, layer, step)
    end do
    heights = heights + sample(cohorts_in_cell, 0, step)
    ages = ages + nint(sample(landunits_in_cell, 0, step))
    frozen = frozen .neqv. sample(columns_in_cell, 0, step) > 1
    steps_taken = steps_taken + 1
  end subroutine

  subroutine restart_state(ncid, flag)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag
    double precision, pointer :: local(:)
    logical :: readvar
    integer :: length, error

    allocate (local(bounds%begp:bounds%endp), source=memory)
    call restartvar(ncid=ncid, flag=flag, varname='memory', xtype=ncd_double, dim1name='pft', &
                    long_name='from a temporary', units='K', fill_value=spval, &
                    missing_value=spval, interpinic_flag='interp', readvar=readvar, data=local)
    if (flag == 'read' .and. readvar) memory = local
    deallocate (local)
    call restartvar(ncid=ncid, flag=flag, varname='heat', xtype=ncd_double, dim1name='column', &
                    dim2name='levtot', switchdim=.true., long_name='heat', &
                    interpinic_flag='interp', readvar=readvar, data=heat)
    call restartvar(ncid=ncid, flag=flag, varname='snow_heat', xtype=ncd_double, &
                    dim1name='column', dim2name='levsno', switchdim=.true., lowerb2=1 - nlevsno, &
                    upperb2=0, long_name='heat', interpinic_flag='interp', readvar=readvar, &
                    data=heat)
    call restartvar(ncid=ncid, flag=flag, varname='albedo', xtype=ncd_double, dim1name='pft', &
                    dim2name='numrad', long_name='not switched', interpinic_flag='copy', &
                    readvar=readvar, data=albedo)
    call restartvar(ncid=ncid, flag=flag, varname='ages', xtype=ncd_int, dim1name='landunit', &
                    long_name='age', ifill_value=ispval, imissing_value=ispval, &
                    interpinic_flag='skip', readvar=readvar, data=ages)
    call restartvar(ncid=ncid, flag=flag, varname='ages_as_reals', xtype=ncd_double, &
                    dim1name='landunit', long_name='age', interpinic_flag='skip', &
                    readvar=readvar, data=ages)
#ifdef CTSM
    call restartvar(ncid=ncid, flag=flag, varname='thickness:old:oldest', xtype=ncd_double, &
                    dim1name='column', dim2name='levtot', switchdim=.true., long_name='renamed', &
                    scale_by_thickness=.true., interpinic_flag='area', readvar=readvar, data=heat)
    if (.not. CallRestartvarDimOK(ncid, flag, 'levtot')) call endrun('levtot is missing')
#else
    call restartvar(ncid=ncid, flag=flag, varname='frozen', xtype=ncd_log, dim1name='column', &
                    long_name='frozen', nvalid_range=[0, 1], flag_values=[0, 1], &
                    flag_meanings=['no ', 'yes'], interpinic_flag='interp', readvar=readvar, &
                    data=frozen)
#endif
    call restartvar(ncid=ncid, flag=flag, varname='steps_taken', xtype=ncd_int, long_name='steps', &
                    interpinic_flag='copy', readvar=readvar, data=steps_taken)
    if (use_fates) call restartvar(ncid=ncid, flag=flag, varname='fates_height', &
                                   xtype=ncd_double, dim1name='cohort', long_name='height', &
                                   interpinic_flag='interp', readvar=readvar, data=heights)
    if (flag /= 'read') then
      call restartvar(ncid=ncid, flag=flag, varname='pfts1d_itypveg', xtype=ncd_int, &
                      dim1name='pft', long_name='a name that landio has', interpinic_flag='skip', &
                      readvar=readvar, data=veg_pp%itype)
      return
    end if
    call ncd_inqvdlen(ncid, 'heat', 1, length, error)
    if (error /= 0 .or. length /= nlevsno + nlevgrnd) call endrun('heat has other layers')
    call ncd_io(varname='of_an_old_version', data=length, flag='read', ncid=ncid, readvar=readvar)
    if (readvar) call endrun('found what was never written')
  end subroutine

end module
