!> ELM's calls that register history fields.
module landio_elm_fields
  use landio
  use landio_elm_axes, only: axis_named
  use landio_elm_recorder, only: io, is_created, is_started, create_recorder, refuse
  use landio_elm_subgrid, only: bounds, points_on, level_of_array, landunits_of
  use column_varcon, only: icol_sunwall, icol_shadewall, icol_road_perv, icol_road_imperv
  use elm_time_manager, only: get_calendar, get_start_date, get_ref_date, get_step_size, &
    GREGORIAN_C
  use elm_varctl, only: finidat, finidat_interp_source
  use elm_varpar, only: nlevdecomp_full
  use fileutils, only: getfil
  use shr_kind_mod, only: r8 => shr_kind_r8
  use LandunitType, only: lun_pp
  use ColumnType, only: col_pp
  use VegetationType, only: veg_pp
  implicit none
  private
  public :: hist_addfld1d, hist_addfld2d, hist_addfld_decomp, hist_add_subscript
  public :: need_recorder, set_urban_scales, count_snow_layers

  integer, parameter, public :: no_snow_normal = 1, no_snow_zero = 2

  ! landio borrows these.
  real(r8), allocatable, target :: urban_flux_scale(:), urban_state_scale(:)
  integer, allocatable, target :: snow_layers_of_pfts(:)

contains

  !> A run that resumes has its recorder since it read its clock. A startup run gets it here.
  subroutine need_recorder()
    type(landio_clock) :: clock
    character(len(finidat)) :: restart
    if (.not. is_created) then
      if (finidat_interp_source /= '') call refuse('finidat_interp_source is not supported; let '// &
        'an ELM without landio write finidat_interp_dest, and give that file as finidat')
      if (get_calendar() == GREGORIAN_C) clock%calendar = landio_gregorian
      clock%dt = get_step_size()
      associate (start => clock%start, reference => clock%reference)
        call get_start_date(start%year, start%month, start%day, start%second)
        call get_ref_date(reference%year, reference%month, reference%day, reference%second)
      end associate
      restart = ''
      if (finidat /= '') call getfil(finidat, restart, 0)
      call create_recorder(restart, clock)
    end if
    if (allocated(snow_layers_of_pfts)) return
    allocate (urban_flux_scale(bounds%begc:bounds%endc), urban_state_scale(bounds%begc:bounds%endc))
    allocate (snow_layers_of_pfts(bounds%begp:bounds%endp))
  end subroutine

  subroutine hist_addfld1d(fname, units, avgflag, long_name, type1d_out, standard_name, &
      ptr_gcell, ptr_topo, ptr_lunit, ptr_col, ptr_patch, ptr_lnd, ptr_atm, p2c_scale_type, &
      c2l_scale_type, l2g_scale_type, t2g_scale_type, set_lake, set_nolake, set_urb, set_nourb, &
      set_noglcmec, set_spec, default)
    character(*), intent(in) :: fname, units, avgflag, long_name
    character(*), intent(in), optional :: type1d_out, standard_name, p2c_scale_type, &
      c2l_scale_type, l2g_scale_type, t2g_scale_type, default
    real(r8), pointer, dimension(:), optional :: ptr_gcell, ptr_topo, ptr_lunit, ptr_col, &
      ptr_patch, ptr_lnd, ptr_atm
    real(r8), intent(in), optional :: set_lake, set_nolake, set_urb, set_nourb, set_noglcmec, &
      set_spec
    real(r8), pointer :: values(:)
    integer :: level

    call admit(fname, type1d_out)
    values => null()
    call take(ptr_patch, landio_pft)
    call take(ptr_col, landio_column)
    call take(ptr_lunit, landio_landunit)
    call take(ptr_topo, landio_topounit)
    call take(ptr_gcell, landio_gridcell)
    call take(ptr_lnd, landio_gridcell)
    if (.not. associated(values)) return
    level = level_of_array(level, size(values))
    values => values(:min(size(values), points_on(level)))
    call preset(values, level, set_lake, set_nolake, set_urb, set_nourb, set_spec, set_noglcmec)
    call io%add_field(fname, level, values, units=units, long_name=long_name, &
                      standard_name=standard_name, avgflag=avgflag, default_on=is_on(default), &
                      landunit_mask=mask_of(level, l2g_scale_type), &
                      column_scale=scale_of(level, c2l_scale_type), on_grid=present(ptr_lnd))

  contains

    subroutine take(given, its_level)
      real(r8), intent(in), target, optional :: given(:)  ! A null pointer is absent.
      integer, intent(in) :: its_level
      if (.not. present(given)) return
      values => given
      level = its_level
    end subroutine

  end subroutine

  subroutine hist_addfld2d(fname, type2d, units, avgflag, long_name, type1d_out, standard_name, &
      ptr_gcell, ptr_topo, ptr_lunit, ptr_col, ptr_patch, ptr_lnd, ptr_atm, p2c_scale_type, &
      c2l_scale_type, l2g_scale_type, t2g_scale_type, set_lake, set_nolake, set_urb, set_nourb, &
      set_spec, no_snow_behavior, default)
    character(*), intent(in) :: fname, type2d, units, avgflag, long_name
    character(*), intent(in), optional :: type1d_out, standard_name, p2c_scale_type, &
      c2l_scale_type, l2g_scale_type, t2g_scale_type, default
    real(r8), pointer, dimension(:, :), optional :: ptr_gcell, ptr_topo, ptr_lunit, ptr_col, &
      ptr_patch, ptr_lnd, ptr_atm
    real(r8), intent(in), optional :: set_lake, set_nolake, set_urb, set_nourb, set_spec
    integer, intent(in), optional :: no_snow_behavior
    real(r8), pointer :: values(:, :)
    integer, pointer :: snow_layers(:)
    type(landio_axis) :: axis
    integer :: level, layer, first
    logical :: absent_as_zero

    call admit(fname, type1d_out)
    values => null()
    call take(ptr_patch, landio_pft)
    call take(ptr_col, landio_column)
    call take(ptr_lunit, landio_landunit)
    call take(ptr_topo, landio_topounit)
    call take(ptr_gcell, landio_gridcell)
    call take(ptr_lnd, landio_gridcell)
    if (.not. associated(values)) return
    level = level_of_array(level, size(values, 1))
    values => values(:min(size(values, 1), points_on(level)), :)
    do layer = 1, size(values, 2)
      call preset(values(:, layer), level, set_lake, set_nolake, set_urb, set_nourb, set_spec)
    end do

    snow_layers => null()
    absent_as_zero = .false.
    if (present(no_snow_behavior)) then
      first = 1
      snow_layers => col_pp%snl(bounds%begc:bounds%endc)
      if (level == landio_pft) snow_layers => snow_layers_of_pfts
      absent_as_zero = no_snow_behavior == no_snow_zero
    end if
    axis = axis_named(type2d, size(values, 2) - first + 1)
    call io%add_field(fname, level, values(:, first:first + axis%size - 1), [axis], units=units, &
                      long_name=long_name, standard_name=standard_name, avgflag=avgflag, &
                      default_on=is_on(default), landunit_mask=mask_of(level, l2g_scale_type), &
                      column_scale=scale_of(level, c2l_scale_type), layers_present=snow_layers, &
                      absent_as_zero=absent_as_zero, on_grid=present(ptr_lnd))

  contains

    subroutine take(given, its_level)
      real(r8), pointer, intent(in), optional :: given(:, :)
      integer, intent(in) :: its_level
      if (.not. present(given)) return
      if (.not. associated(given)) return
      values => given(:, :)
      level = its_level
      first = max(2 - lbound(given, 2), 1)  ! Layer 1, past any snow layers.
    end subroutine

  end subroutine

  !> A soil with one layer of decomposition has no axis for it.
  subroutine hist_addfld_decomp(fname, type2d, units, avgflag, long_name, ptr_col, ptr_patch, &
      default)
    character(*), intent(in) :: fname, type2d, units, avgflag, long_name
    real(r8), pointer, optional :: ptr_col(:, :), ptr_patch(:, :)
    character(*), intent(in), optional :: default
    real(r8), pointer :: of_columns(:), of_pfts(:)
    if (nlevdecomp_full > 1) then
      call hist_addfld2d(fname, type2d, units, avgflag, long_name, ptr_col=ptr_col, &
                         ptr_patch=ptr_patch, default=default)
      return
    end if
    nullify (of_columns, of_pfts)
    if (present(ptr_col)) of_columns => ptr_col(:, 1)
    if (present(ptr_patch)) of_pfts => ptr_patch(:, 1)
    call hist_addfld1d(fname, units, avgflag, long_name, ptr_col=of_columns, ptr_patch=of_pfts, &
                       default=default)
  end subroutine

  subroutine hist_add_subscript(name, dim)
    character(*), intent(in) :: name
    integer, intent(in) :: dim
    type(landio_axis) :: axis
    call need_recorder()
    axis = io%add_axis(name, dim)
  end subroutine

  subroutine admit(name, type1d_out)
    character(*), intent(in) :: name
    character(*), intent(in), optional :: type1d_out
    call need_recorder()
    if (is_started) call refuse(trim(name)//' is added after the tapes were built; add it earlier')
    if (present(type1d_out)) call refuse(trim(name)//' has type1d_out, which is not '// &
                                         'supported; set hist_type1d_pertape instead')
  end subroutine

  logical function is_on(default)
    character(*), intent(in), optional :: default
    is_on = .true.
    if (present(default)) is_on = default /= 'inactive'
  end function

  character(32) function mask_of(level, l2g_scale_type) result(mask)
    integer, intent(in) :: level
    character(*), intent(in), optional :: l2g_scale_type
    mask = ''
    if (present(l2g_scale_type) .and. level >= landio_landunit) mask = l2g_scale_type
  end function

  function scale_of(level, c2l_scale_type) result(scale)
    integer, intent(in) :: level
    character(*), intent(in), optional :: c2l_scale_type
    real(r8), pointer :: scale(:)
    scale => null()
    if (.not. present(c2l_scale_type) .or. level < landio_column) return
    if (c2l_scale_type == 'urbanf') scale => urban_flux_scale
    if (c2l_scale_type == 'urbans') scale => urban_state_scale
    if (associated(scale) .or. c2l_scale_type == 'unity') return
    call refuse('c2l_scale_type '//trim(c2l_scale_type)//' is unknown; use unity, urbanf or urbans')
  end function

  !> ELM relies on registration to fill the points that it never computes.
  subroutine preset(values, level, lake, no_lake, urban, no_urban, special, no_ice_classes)
    real(r8), intent(inout) :: values(:)
    integer, intent(in) :: level
    real(r8), intent(in), optional :: lake, no_lake, urban, no_urban, special, no_ice_classes
    if (level < landio_landunit) return
    if (present(lake)) where (lun_pp%lakpoi(landunits_of(level))) values = lake
    if (present(no_lake)) where (.not. lun_pp%lakpoi(landunits_of(level))) values = no_lake
    if (present(urban)) where (lun_pp%urbpoi(landunits_of(level))) values = urban
    if (present(no_urban)) where (.not. lun_pp%urbpoi(landunits_of(level))) values = no_urban
    if (present(special)) where (lun_pp%ifspecial(landunits_of(level))) values = special
    if (present(no_ice_classes) .and. level > landio_landunit) then
      where (.not. lun_pp%glcmecpoi(landunits_of(level))) values = no_ice_classes
    end if
  end subroutine

  !> Call it once the canyons' shapes are known.
  subroutine set_urban_scales()
    integer :: c
    urban_flux_scale = 1
    urban_state_scale = 1
    do c = bounds%begc, bounds%endc
      if (.not. lun_pp%urbpoi(col_pp%landunit(c))) cycle
      associate (height_to_width => lun_pp%canyon_hwr(col_pp%landunit(c)))
        if (any(col_pp%itype(c) == [icol_sunwall, icol_shadewall])) then
          urban_flux_scale(c) = 3*height_to_width
        else if (any(col_pp%itype(c) == [icol_road_perv, icol_road_imperv])) then
          urban_flux_scale(c) = 3
        else
          cycle
        end if
        urban_state_scale(c) = urban_flux_scale(c)/(2*height_to_width + 1)
      end associate
    end do
  end subroutine

  !> Call it before each sample.
  subroutine count_snow_layers()
    integer :: p
    do p = bounds%begp, bounds%endp
      snow_layers_of_pfts(p) = col_pp%snl(veg_pp%column(p))
    end do
  end subroutine

end module
