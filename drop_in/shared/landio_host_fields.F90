!> The model's calls that register history fields. The first come before there is a clock or a subgrid,
!> so all are kept until the tapes are built.
module landio_host_fields
  use landio
  use landio_host_axes, only: axis_named
  use landio_host_model, only: nlevdecomp_full, has_ice_classes, lun, col, patch
  use landio_host_recorder, only: io, is_started, refuse
  use landio_host_subgrid, only: bounds, points_on, find_bounds, levels_of_length, &
    level_of_array, landunits_of
  use column_varcon, only: icol_sunwall, icol_shadewall, icol_road_perv, icol_road_imperv
  use shr_kind_mod, only: r8 => shr_kind_r8
  use shr_mpi_mod, only: shr_mpi_min
  use spmdMod, only: mpicom
  implicit none
  private
  public :: hist_addfld1d, hist_addfld2d, hist_addfld_decomp, add_fields, count_snow_layers

  integer, parameter, public :: no_snow_normal = 1, no_snow_zero = 2

  type :: field
    character(128) :: name, units, standard_name = '', avgflag, axis = '', mask = '', scale = ''
    character(512) :: long_name
    integer :: level = landio_gridcell, no_snow_behavior = 0
    logical :: fits(landio_gridcell:landio_pft) = .false.  ! Levels with its array's length.
    logical :: default_on = .true., on_grid = .false.
    real(r8), pointer :: values(:) => null(), layers(:, :) => null()
  end type

  type(field), allocatable :: fields(:)
  integer :: field_count = 0

  ! landio borrows these.
  real(r8), allocatable, target :: urban_flux_scale(:), urban_state_scale(:)
  integer, allocatable, target :: snow_layers_of_pfts(:)

contains

  subroutine hist_addfld1d(fname, units, avgflag, long_name, type1d_out, standard_name, &
      ptr_gcell, ptr_topo, ptr_lunit, ptr_col, ptr_patch, ptr_lnd, ptr_atm, p2c_scale_type, &
      c2l_scale_type, l2g_scale_type, t2g_scale_type, set_lake, set_nolake, set_urb, set_nourb, &
      set_noglcmec, set_noglc, set_spec, default)
    character(*), intent(in) :: fname, units, avgflag, long_name
    character(*), intent(in), optional :: type1d_out, standard_name, p2c_scale_type, &
      c2l_scale_type, l2g_scale_type, t2g_scale_type, default
    real(r8), pointer, dimension(:), optional :: ptr_gcell, ptr_topo, ptr_lunit, ptr_col, &
      ptr_patch, ptr_lnd, ptr_atm
    real(r8), intent(in), optional :: set_lake, set_nolake, set_urb, set_nourb, set_noglcmec, &
      set_noglc, set_spec
    type(field) :: it

    it = described(fname, units, avgflag, long_name, type1d_out, standard_name, c2l_scale_type, &
                   l2g_scale_type, default)
    it%on_grid = present(ptr_lnd)
    call take(ptr_patch, landio_pft)
    call take(ptr_col, landio_column)
    call take(ptr_lunit, landio_landunit)
    call take(ptr_topo, landio_topounit)
    call take(ptr_gcell, landio_gridcell)
    call take(ptr_lnd, landio_gridcell)
    if (.not. associated(it%values)) return
    call preset(it%values, level_of_array(fname, it%level, it%fits), set_lake, set_nolake, &
                set_urb, set_nourb, set_spec, set_noglcmec)
    if (present(set_noglc)) &  ! CTSM's name for it.
      call preset(it%values, it%level, no_ice_classes=set_noglc)
    call keep(it)

  contains

    subroutine take(given, level)
      real(r8), pointer, intent(in), optional :: given(:)
      integer, intent(in) :: level
      if (.not. present(given)) return
      if (.not. associated(given)) return
      it%level = level
      it%fits = levels_of_length(size(given))
      it%values => given(:)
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
    type(field) :: it
    integer :: layer, first

    it = described(fname, units, avgflag, long_name, type1d_out, standard_name, c2l_scale_type, &
                   l2g_scale_type, default)
    it%on_grid = present(ptr_lnd)
    it%axis = type2d
    call take(ptr_patch, landio_pft)
    call take(ptr_col, landio_column)
    call take(ptr_lunit, landio_landunit)
    call take(ptr_topo, landio_topounit)
    call take(ptr_gcell, landio_gridcell)
    call take(ptr_lnd, landio_gridcell)
    if (.not. associated(it%layers)) return
    do layer = 1, size(it%layers, 2)
      call preset(it%layers(:, layer), level_of_array(fname, it%level, it%fits), set_lake, &
                  set_nolake, set_urb, set_nourb, set_spec)
    end do
    if (present(no_snow_behavior)) then
      it%no_snow_behavior = no_snow_behavior
    else
      it%layers => it%layers(:, first:)
    end if
    call keep(it)

  contains

    subroutine take(given, level)
      real(r8), pointer, intent(in), optional :: given(:, :)
      integer, intent(in) :: level
      if (.not. present(given)) return
      if (.not. associated(given)) return
      it%level = level
      it%fits = levels_of_length(size(given, 1))
      it%layers => given(:, :)
      first = max(2 - lbound(given, 2), 1)  ! Layer 1, past any snow layers.
    end subroutine

  end subroutine

  !> A soil with one layer of decomposition has no axis for it.
  subroutine hist_addfld_decomp(fname, type2d, units, avgflag, long_name, ptr_col, ptr_patch, &
      l2g_scale_type, default)
    character(*), intent(in) :: fname, type2d, units, avgflag, long_name
    real(r8), pointer, optional :: ptr_col(:, :), ptr_patch(:, :)
    character(*), intent(in), optional :: l2g_scale_type, default
    real(r8), pointer :: of_columns(:), of_pfts(:)
    if (nlevdecomp_full > 1) then
      call hist_addfld2d(fname, type2d, units, avgflag, long_name, ptr_col=ptr_col, &
                         ptr_patch=ptr_patch, l2g_scale_type=l2g_scale_type, default=default)
      return
    end if
    nullify (of_columns, of_pfts)
    if (present(ptr_col)) of_columns => ptr_col(:, 1)
    if (present(ptr_patch)) of_pfts => ptr_patch(:, 1)
    call hist_addfld1d(fname, units, avgflag, long_name, ptr_col=of_columns, ptr_patch=of_pfts, &
                       l2g_scale_type=l2g_scale_type, default=default)
  end subroutine

  type(field) function described(name, units, avgflag, long_name, type1d_out, standard_name, &
      c2l_scale_type, l2g_scale_type, default) result(it)
    character(*), intent(in) :: name, units, avgflag, long_name
    character(*), intent(in), optional :: type1d_out, standard_name, c2l_scale_type, &
      l2g_scale_type, default
    if (is_started) call refuse(trim(name)//' is added after the tapes were built; add it earlier')
    if (present(type1d_out)) call refuse(trim(name)//' has type1d_out, which is not '// &
                                         'supported; set hist_type1d_pertape instead')
    call find_bounds()
    it = field(name=name, units=units, avgflag=avgflag, long_name=long_name)
    if (present(standard_name)) it%standard_name = standard_name
    if (present(c2l_scale_type)) it%scale = c2l_scale_type
    if (present(l2g_scale_type)) it%mask = l2g_scale_type
    if (present(default)) it%default_on = default /= 'inactive'
    if (all(it%scale /= [character(6) :: '', 'unity', 'urbanf', 'urbans'])) call refuse( &
      trim(name)//' has the c2l_scale_type '//trim(it%scale)//'; use unity, urbanf or urbans')
  end function

  subroutine keep(it)
    type(field), intent(in) :: it
    if (.not. allocated(fields)) fields = [it]
    if (field_count == size(fields)) fields = [fields, fields]
    field_count = field_count + 1
    fields(field_count) = it
  end subroutine

  subroutine add_fields()
    integer :: f, fits(size(points_on)*field_count)
    call set_urban_scales()
    allocate (snow_layers_of_pfts(bounds%begp:bounds%endp))
    ! On a rank with few cells, several levels may have equally many points.
    call shr_mpi_min([(merge(1, 0, fields(f)%fits), f=1, field_count)], fits, mpicom, all=.true.)
    do f = 1, field_count
      fields(f)%level = level_of_array(fields(f)%name, fields(f)%level, &
                                       fits(size(points_on)*(f - 1) + 1:size(points_on)*f) == 1)
      call add_field(fields(f))
    end do
    deallocate (fields)
  end subroutine

  subroutine add_field(it)
    type(field), intent(inout) :: it
    real(r8), pointer :: scale(:)
    integer, pointer :: snow_layers(:)
    type(landio_axis) :: axis
    nullify (scale, snow_layers)
    if (it%level < landio_landunit) it%mask = ''
    if (it%level >= landio_column .and. it%scale == 'urbanf') scale => urban_flux_scale
    if (it%level >= landio_column .and. it%scale == 'urbans') scale => urban_state_scale
    if (associated(it%values)) then
      it%values => it%values(:min(size(it%values), points_on(it%level)))
      call io%add_field(it%name, it%level, it%values, units=it%units, long_name=it%long_name, &
                        standard_name=it%standard_name, avgflag=it%avgflag, &
                        default_on=it%default_on, landunit_mask=it%mask, column_scale=scale, &
                        on_grid=it%on_grid)
      return
    end if
    if (it%no_snow_behavior /= 0) then
      snow_layers => col%snl(bounds%begc:bounds%endc)
      if (it%level == landio_pft) snow_layers => snow_layers_of_pfts
    end if
    it%layers => it%layers(:min(size(it%layers, 1), points_on(it%level)), :)
    axis = axis_named(it%axis, size(it%layers, 2))
    call io%add_field(it%name, it%level, it%layers(:, :axis%size), [axis], units=it%units, &
                      long_name=it%long_name, standard_name=it%standard_name, avgflag=it%avgflag, &
                      default_on=it%default_on, landunit_mask=it%mask, column_scale=scale, &
                      layers_present=snow_layers, on_grid=it%on_grid, &
                      absent_as_zero=it%no_snow_behavior == no_snow_zero)
  end subroutine

  !> The model relies on registration to fill the points that it never computes.
  subroutine preset(array, level, lake, no_lake, urban, no_urban, special, no_ice_classes)
    real(r8), intent(inout), target :: array(:)
    real(r8), pointer :: values(:)
    integer, intent(in) :: level
    real(r8), intent(in), optional :: lake, no_lake, urban, no_urban, special, no_ice_classes
    if (level < landio_landunit) return
    values => array(:min(size(array), points_on(level)))
    if (present(lake)) where (lun%lakpoi(landunits_of(level))) values = lake
    if (present(no_lake)) where (.not. lun%lakpoi(landunits_of(level))) values = no_lake
    if (present(urban)) where (lun%urbpoi(landunits_of(level))) values = urban
    if (present(no_urban)) where (.not. lun%urbpoi(landunits_of(level))) values = no_urban
    if (present(special)) where (lun%ifspecial(landunits_of(level))) values = special
    if (present(no_ice_classes) .and. level > landio_landunit) then
      where (.not. has_ice_classes(landunits_of(level))) values = no_ice_classes
    end if
  end subroutine

  subroutine set_urban_scales()
    integer :: c
    allocate (urban_flux_scale(bounds%begc:bounds%endc), &
              urban_state_scale(bounds%begc:bounds%endc), source=1.0_r8)
    do c = bounds%begc, bounds%endc
      if (.not. lun%urbpoi(col%landunit(c))) cycle
      associate (height_to_width => lun%canyon_hwr(col%landunit(c)))
        if (any(col%itype(c) == [icol_sunwall, icol_shadewall])) then
          urban_flux_scale(c) = 3*height_to_width
        else if (any(col%itype(c) == [icol_road_perv, icol_road_imperv])) then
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
      snow_layers_of_pfts(p) = col%snl(patch%column(p))
    end do
  end subroutine

end module
