!> What both models' history files hold besides fields: attributes, names of types, and variables
!> without time.
module landio_host_constants
  use landio
  use landio_host_model
  use landio_host_recorder, only: io
  use landio_host_subgrid, only: bounds, landunits_of
  use column_varcon, only: icol_roof, icol_sunwall, icol_shadewall, icol_road_imperv, &
    icol_road_perv
  use domainMod, only: ldomain
  use fileutils, only: get_filename
  use shr_kind_mod, only: r8 => shr_kind_r8
  implicit none
  private
  public :: add_attributes, name_types, add_land, add_ground, add_in_layers

  real(r8), allocatable, target :: lake(:, :, :)  ! landio borrows it.

contains

  subroutine add_attributes()
    integer :: i
    call io%set_attribute('source', source)
    call io%set_attribute('username', username)
    call io%set_attribute('hostname', hostname)
    call io%set_attribute('Surface_dataset', get_filename(fsurdat))
    call io%set_attribute('PFT_physiological_constants_dataset', get_filename(paramfile))
    call io%set_attribute('Initial_conditions_dataset', 'arbitrary initialization')
    if (finidat /= '') call io%set_attribute('Initial_conditions_dataset', get_filename(finidat))
    do i = 1, landunit_types()
      call io%set_attribute('ltype_'//landunit_names(i), i)
    end do
    do i = 1, cft_size
      call io%set_attribute('cft_'//pftname(cft_lb + i - 1), i)
    end do
  end subroutine

  subroutine name_types()
    character(12) :: number
    integer :: i
    ! Outside towns, crops and glaciers with classes, a column has the code of its landunit.
    do i = 1, landunit_types()
      call io%name_type(landio_landunit, i, landunit_names(i))
      call io%name_type(landio_column, i, landunit_names(i))
    end do
    call io%name_type(landio_column, icol_roof, 'urban_roof')
    call io%name_type(landio_column, icol_sunwall, 'urban_sunlit_wall')
    call io%name_type(landio_column, icol_shadewall, 'urban_shaded_wall')
    call io%name_type(landio_column, icol_road_imperv, 'urban_impervious_road')
    call io%name_type(landio_column, icol_road_perv, 'urban_pervious_road')
    do i = 1, ice_classes
      write (number, '(i0)') i
      call io%name_type(landio_column, 100*ice_with_classes + i, 'landice_class_'//number)
    end do
    if (use_fates) return  ! Its patches are numbered, and are no plant types.
    do i = 0, min(cft_lb + cft_size - 1, ubound(pftname, 1))
      call io%name_type(landio_pft, i, adjustl(pftname(i)))
      if (i >= cft_lb) call io%name_type(landio_column, 100*istcrop + i, adjustl(pftname(i)))
    end do
  end subroutine

  subroutine add_land()
    call io%add_constant('landfrac', landio_gridcell, ldomain%frac(bounds%begg:bounds%endg), &
                         long_name='land fraction')
    call io%add_constant('landmask', landio_gridcell, ldomain%mask(bounds%begg:bounds%endg), &
                         long_name='1 on land, 0 over the ocean')
  end subroutine

  subroutine add_ground(porosity, suction, exponent, conductivity)
    real(r8), pointer, intent(in), dimension(:, :) :: porosity, suction, exponent, conductivity
    integer :: layer
    associate (c0 => bounds%begc, c1 => bounds%endc)
      allocate (lake(c0:c1, nlevlak, 2), source=spval)
      do layer = 1, nlevlak
        where (lun%lakpoi(landunits_of(landio_column)))
          lake(:, layer, 1) = col%z_lake(c0:c1, layer)
          lake(:, layer, 2) = col%dz_lake(c0:c1, layer)
        end where
      end do
      call add_in_layers('ZSOI', col%z(c0:c1, 1:nlevgrnd), 'levgrnd', 'nonurb', 'm', 'soil depth')
      call add_in_layers('DZSOI', col%dz(c0:c1, 1:nlevgrnd), 'levgrnd', 'nonurb', 'm', &
                         'soil thickness')
    end associate
    call add_in_layers('WATSAT', porosity, 'levgrnd', 'veg', 'mm3/mm3', 'porosity of the soil')
    call add_in_layers('SUCSAT', suction, 'levgrnd', 'veg', 'mm', 'matric potential at saturation')
    call add_in_layers('BSW', exponent, 'levgrnd', 'veg', '1', &
                       'exponent of the water retention curve')
    call add_in_layers('HKSAT', conductivity, 'levgrnd', 'veg', 'mm/s', &
                       'conductivity at saturation')
    call add_in_layers('ZLAKE', lake(:, :, 1), 'levlak', 'lake', 'm', 'depth of lake layers')
    call add_in_layers('DZLAKE', lake(:, :, 2), 'levlak', 'lake', 'm', 'thickness of lake layers')
  end subroutine

  subroutine add_in_layers(name, values, axis, mask, units, long_name)
    character(*), intent(in) :: name, axis, mask, units, long_name
    real(r8), pointer, intent(in) :: values(:, :)
    call io%add_constant(name, landio_column, values, [io%add_axis(axis, size(values, 2))], &
                         units=units, long_name=long_name, landunit_mask=mask)
  end subroutine

end module
