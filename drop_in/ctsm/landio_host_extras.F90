!> The attributes and constants of CTSM's history files.
module landio_host_extras
  use landio
  use landio_host_constants, only: add_attributes, add_land
  use landio_host_fates, only: add_fates_indices, add_index
  use landio_host_model, only: ispval, caseid, version, use_fates, grc, col
  use landio_host_recorder, only: io
  use landio_host_subgrid, only: bounds
  use clm_varctl, only: ctitle, use_hillslope, hillslope_file
  use column_varcon, only: write_coltype_metadata
  use decompMod, only: get_global_index, subgrid_level_column
  use fileutils, only: get_filename
  use ncdio_pio, only: file_desc_t
  use FatesInterfaceTypesMod, only: fates_hdim_levleaf
  implicit none
  private
  public :: add_extras

  integer, allocatable, target :: neighbours(:, :)  ! landio borrows it.

  interface
    subroutine landio_host_soil()
    end subroutine
  end interface

contains

  subroutine add_extras()
    type(file_desc_t) :: unused
    call io%set_attribute('title', 'CLM History file information')
    call io%set_attribute('version', version)
    call io%set_attribute('case_title', ctitle)
    call io%set_attribute('case_id', caseid)
    call io%set_attribute('Hillslope_dataset', get_filename(hillslope_file))
    call add_attributes()
    call write_coltype_metadata('ctype_', unused)
    call add_land()
    call io%add_constant('nbedrock', landio_gridcell, grc%nbedrock(bounds%begg:bounds%endg), &
                         long_name='first layer of bedrock')
    call io%add_constant('cols1d_nbedrock', landio_column, col%nbedrock(bounds%begc:bounds%endc), &
                         long_name='first layer of bedrock in the column')
    call landio_host_soil()
    if (use_hillslope) call add_hillslopes(bounds%begc, bounds%endc)
    if (.not. use_fates) return
    call add_fates_indices()
    call add_index('levleaf', 'levleaf', int(fates_hdim_levleaf), 'leaf and stem area')
  end subroutine

  subroutine add_hillslopes(c0, c1)
    integer, intent(in) :: c0, c1
    integer :: c
    allocate (neighbours(c0:c1, 2), source=ispval)
    do c = c0, c1
      if (col%cold(c) /= ispval) neighbours(c, 1) = get_global_index(col%cold(c), subgrid_level_column)
      if (col%colu(c) /= ispval) neighbours(c, 2) = get_global_index(col%colu(c), subgrid_level_column)
    end do
    call add('distance', col%hill_distance(c0:c1), 'm', 'distance from the foot of the hill')
    call add('width', col%hill_width(c0:c1), 'm', 'width across the hill')
    call add('area', col%hill_area(c0:c1), 'm2', 'area of the column')
    call add('elev', col%hill_elev(c0:c1), 'm', 'elevation above the foot of the hill')
    call add('slope', col%hill_slope(c0:c1), 'm/m', 'slope along the hill')
    call add('aspect', col%hill_aspect(c0:c1), 'radians', 'azimuth of the column')
    call io%add_constant('hillslope_index', landio_column, col%hillslope_ndx(c0:c1), &
                         long_name='hill that the column belongs to')
    call io%add_constant('hillslope_cold', landio_column, neighbours(:, 1), &
                         long_name='index of the column downhill')
    call io%add_constant('hillslope_colu', landio_column, neighbours(:, 2), &
                         long_name='index of the column uphill')
  end subroutine

  subroutine add(name, values, units, long_name)
    character(*), intent(in) :: name, units, long_name
    double precision, pointer, intent(in) :: values(:)
    call io%add_constant('hillslope_'//name, landio_column, values, units=units, &
                         long_name=long_name)
  end subroutine

end module
