!> What ELM's history files hold besides fields: attributes, names of types, variables without time.
module landio_elm_constants
  use landio
  use landio_elm_axes, only: landunit_types
  use landio_elm_recorder, only: io
  use landio_elm_subgrid, only: bounds, landunits_of
  use column_varcon, only: icol_roof, icol_sunwall, icol_shadewall, icol_road_imperv, &
    icol_road_perv
  use domainMod, only: ldomain
  use elm_varcon, only: spval
  use elm_varctl, only: source, version, username, hostname, fsurdat, finidat, paramfile, use_fates
  use elm_varpar, only: nlevgrnd, nlevlak, cft_lb, cft_size, maxpatch_glcmec
  use fileutils, only: get_filename
  use landunit_varcon, only: landunit_names, istcrop, istice_mec
  use pftvarcon, only: pftname
  use shr_kind_mod, only: r8 => shr_kind_r8
  use topounit_varcon, only: max_topounits
  use LandunitType, only: lun_pp
  use ColumnType, only: col_pp
  implicit none
  private
  public :: add_attributes, name_types, add_constants, keep_soil_properties

  ! landio borrows these.
  real(r8), allocatable, target :: soil(:, :, :), lake(:, :, :)
  logical :: has_soil = .false.

contains

  subroutine add_attributes()
    integer :: i
    call io%set_attribute('title', 'ELM history')
    call io%set_attribute('source', source)
    call io%set_attribute('source_id', version)
    call io%set_attribute('git_version', version)
    call io%set_attribute('product', 'model-output')
    call io%set_attribute('realm', 'land')
    call io%set_attribute('institution_id', 'E3SM-Project')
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
    do i = 1, maxpatch_glcmec
      write (number, '(i0)') i
      call io%name_type(landio_column, 100*istice_mec + i, 'landice_class_'//number)
    end do
    if (use_fates) return  ! Its patches are numbered, and are no plant types.
    do i = 0, min(cft_lb + cft_size - 1, ubound(pftname, 1))
      call io%name_type(landio_pft, i, adjustl(pftname(i)))
      if (i >= cft_lb) call io%name_type(landio_column, 100*istcrop + i, adjustl(pftname(i)))
    end do
  end subroutine

  subroutine add_constants()
    type(landio_axis) :: in_ground(1), in_lake(1)
    integer :: layer

    associate (g0 => bounds%begg, g1 => bounds%endg, c0 => bounds%begc, c1 => bounds%endc)
      call io%add_constant('topo', landio_gridcell, ldomain%topo(g0:g1), units='m', &
                           long_name='elevation of the cell')
      call io%add_constant('landfrac', landio_gridcell, ldomain%frac(g0:g1), &
                           long_name='land fraction')
      call io%add_constant('landmask', landio_gridcell, ldomain%mask(g0:g1), &
                           long_name='1 on land, 0 over the ocean')
      call io%add_constant('pftmask', landio_gridcell, ldomain%pftm(g0:g1), &
                           long_name='1 where the pfts are real, 0 where they are made up')
      if (max_topounits > 1) call io%add_constant('topoPerGrid', landio_gridcell, &
        ldomain%num_tunits_per_grd(g0:g1), long_name='topounits in the cell')

      allocate (soil(c0:c1, nlevgrnd, 4), lake(c0:c1, nlevlak, 2), source=spval)
      do layer = 1, nlevlak
        where (lun_pp%lakpoi(landunits_of(landio_column)))
          lake(:, layer, 1) = col_pp%z_lake(c0:c1, layer)
          lake(:, layer, 2) = col_pp%dz_lake(c0:c1, layer)
        end where
      end do
      in_ground = io%add_axis('levgrnd', nlevgrnd)
      in_lake = io%add_axis('levlak', nlevlak)
      call add('ZSOI', col_pp%z(c0:c1, 1:nlevgrnd), in_ground, 'nonurb', 'm', 'soil depth')
      call add('DZSOI', col_pp%dz(c0:c1, 1:nlevgrnd), in_ground, 'nonurb', 'm', 'soil thickness')
    end associate
    call add('WATSAT', soil(:, :, 1), in_ground, 'veg', 'mm3/mm3', 'porosity of the soil')
    call add('SUCSAT', soil(:, :, 2), in_ground, 'veg', 'mm', 'matric potential at saturation')
    call add('BSW', soil(:, :, 3), in_ground, 'veg', '1', 'exponent of the water retention curve')
    call add('HKSAT', soil(:, :, 4), in_ground, 'veg', 'mm/s', 'conductivity at saturation')
    call add('ZLAKE', lake(:, :, 1), in_lake, 'lake', 'm', 'depth of lake layers')
    call add('DZLAKE', lake(:, :, 2), in_lake, 'lake', 'm', 'thickness of lake layers')
  end subroutine

  subroutine add(name, values, axes, mask, units, long_name)
    character(*), intent(in) :: name, mask, units, long_name
    real(r8), pointer, intent(in) :: values(:, :)
    type(landio_axis), intent(in) :: axes(:)
    call io%add_constant(name, landio_column, values, axes, units=units, long_name=long_name, &
                         landunit_mask=mask)
  end subroutine

  !> ELM shows these only at each step, after landio has started.
  subroutine keep_soil_properties(porosity, suction, exponent, conductivity)
    real(r8), intent(in), dimension(:, :) :: porosity, suction, exponent, conductivity
    if (has_soil) return
    soil(:, :, 1) = porosity
    soil(:, :, 2) = suction
    soil(:, :, 3) = exponent
    soil(:, :, 4) = conductivity
    has_soil = .true.
  end subroutine

end module
