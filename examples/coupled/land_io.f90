!> Tells landio about the land model: what ELM's InitHistory and Restart routines do.
module land_io
  use, intrinsic :: iso_fortran_env, only: r8 => real64
  use landio
  use land_model
  implicit none
  private
  public :: land_axes, describe_subgrid, describe_history, describe_state, put_restart, get_restart

  type :: land_axes
    type(landio_axis) :: levgrnd, levsno, levtot, numrad, beam
  end type

contains

  subroutine describe_subgrid(io, s, axes)
    type(landio_recorder), intent(in) :: io
    type(land_state), intent(in), target :: s
    type(land_axes), intent(out) :: axes
    integer :: i

    call io%set_grid(lat=[(30.0_r8*i - 60, i=1, nlat)], lon=[(90.0_r8*i - 45, i=1, nlon)], &
                     ids=s%gindex)
    call io%add_level(landio_landunit, s%lun%parent, s%lun%weight, type=s%lun%itype, &
                      first_index=s%begg)
    call io%add_level(landio_column, s%col%parent, s%col%weight, type=s%col%itype, &
                      active=s%col%active, weight_in_cell=s%col%wtgcell, first_index=s%lun%first)
    call io%add_level(landio_pft, s%pft%parent, s%pft%weight, type=s%pft%itype, &
                      active=s%pft%active, weight_in_cell=s%pft%wtgcell, first_index=s%col%first)

    axes%levgrnd = io%add_axis('levgrnd', [(0.1_r8*i**2, i=1, nlevgrnd)], units='m')
    axes%levsno = io%add_axis('levsno', nlevsno)
    axes%levtot = io%add_axis('levtot', nlevsno + nlevgrnd)
    axes%numrad = io%add_axis('numrad', numrad)
    axes%beam = io%add_axis('beam', 2)
  end subroutine

  subroutine describe_history(io, s, axes)
    type(landio_recorder), intent(in) :: io
    type(land_state), intent(in), target :: s
    type(land_axes), intent(in) :: axes

    call io%add_field('TLAI', landio_pft, s%leaf_area, units='m2/m2', long_name='leaf area index')
    call io%add_field('TSOI', landio_column, s%t_soisno(:, 1:nlevgrnd), axes=[axes%levgrnd], &
                      units='K', long_name='soil temperature', landunit_mask='veg')
    call io%add_field('SNO_T', landio_column, s%t_soisno(:, -nlevsno + 1:0), axes=[axes%levsno], &
                      units='K', long_name='snow temperature', layers_present=s%snl)
    call io%add_field('FSH', landio_column, s%heat_flux, units='W/m^2', &
                      long_name='sensible heat', column_scale=s%urban_scale)
    call io%add_field('ALBD', landio_column, s%albedo(:, :, 1), axes=[axes%numrad], &
                      long_name='direct albedo', avgflag='X')
    call io%add_field('HTOP', landio_gridcell, s%canopy_height, units='m')
    call io%add_field('WTCOL', landio_pft, s%pft%weight, avgflag='I', default_on=.false.)

    call io%add_constant('landfrac', landio_gridcell, s%landfrac, long_name='land fraction')
    call io%add_constant('topo', landio_gridcell, s%topo, units='m')
    call io%add_constant('ZSOI', landio_column, s%zsoi, axes=[axes%levgrnd], units='m', &
                         landunit_mask='nonurb')
    call io%set_attribute('Surface_dataset', 'none')
    call io%set_attribute('ltype_vegetated_or_bare_soil', 1)
  end subroutine

  !> State that is saved and restored where it lies.
  subroutine describe_state(io, s, axes)
    type(landio_recorder), intent(in) :: io
    type(land_state), intent(inout), target :: s
    type(land_axes), intent(in) :: axes

    call io%add_state('T_SOISNO', landio_column, s%t_soisno, axes=[axes%levtot], units='K')
    call io%add_state('SNLSNO', landio_column, s%snl, former_names=['snl'])
    call io%add_state('albgr', landio_column, s%albedo, axes=[axes%numrad, axes%beam])
    call io%add_state('frozen', landio_column, s%frozen)
    call io%add_state('co2', landio_global, s%co2)
    call io%add_state('daylight', landio_global, s%daylight, axes=[axes%numrad])
  end subroutine

  !> State that is worked out just for the restart.
  subroutine put_restart(io, s)
    type(landio_recorder), intent(in) :: io
    type(land_state), intent(in) :: s
    integer :: g

    call io%put('pft_share', landio_pft, s%pft%weight)
    call io%put('tlai', landio_pft, merge(s%leaf_area, landio_missing, s%pft%active))
    call io%put_counts('cohort', landio_gridcell, [(size(s%stands(g)%height), g=s%begg, s%endg)])
    call io%put_items('height', 'cohort', [(s%stands(g)%height, g=s%begg, s%endg)], units='m')
  end subroutine

  !> On a cold start nothing is found, and the model keeps its values.
  subroutine get_restart(io, s)
    type(landio_recorder), intent(in) :: io
    type(land_state), intent(inout), target :: s
    real(r8) :: leaf_area(s%pft%first:s%pft%last)
    logical :: found

    call io%get('pft_share', landio_pft, s%pft%weight, found)
    if (found) call weigh_pfts(s)

    ! Which pfts to restore depends on the weights just read. A file without `elai` falls
    ! back on `tlai`.
    call io%get('elai', landio_pft, leaf_area, found)
    if (.not. found) call io%get('tlai', landio_pft, leaf_area, found)
    if (found) where (s%pft%active) s%leaf_area = leaf_area

    call get_cohorts(io, s)
  end subroutine

  subroutine get_cohorts(io, s)
    type(landio_recorder), intent(in) :: io
    type(land_state), intent(inout) :: s
    real(r8), allocatable :: heights(:)
    integer :: counts(s%begg:s%endg), g, taken
    logical :: found

    call io%get_counts('cohort', landio_gridcell, counts, found)
    if (.not. found) return
    allocate (heights(sum(counts)))
    call io%get_items('height', 'cohort', heights, found)
    if (.not. found) return
    taken = 0
    do g = s%begg, s%endg
      s%stands(g)%height = heights(taken + 1:taken + counts(g))
      taken = taken + counts(g)
    end do
  end subroutine

end module
