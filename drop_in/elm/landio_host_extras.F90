!> The attributes and constants of ELM's history files.
module landio_host_extras
  use landio
  use landio_host_constants, only: add_attributes, add_land, add_ground
  use landio_host_fates, only: add_fates_indices, add_bounds, add_index
  use landio_host_model, only: spval, nlevgrnd, version, use_fates
  use landio_host_recorder, only: io
  use landio_host_subgrid, only: bounds
  use domainMod, only: ldomain
  use shr_kind_mod, only: r8 => shr_kind_r8
  use topounit_varcon, only: max_topounits
  implicit none
  private
  public :: add_extras, keep_soil_properties

  real(r8), allocatable, target :: soil(:, :, :)  ! landio borrows it.
  logical :: has_soil = .false.

contains

  subroutine add_extras()
    call io%set_attribute('title', 'ELM history')
    call io%set_attribute('source_id', version)
    call io%set_attribute('git_version', version)
    call io%set_attribute('product', 'model-output')
    call io%set_attribute('realm', 'land')
    call io%set_attribute('institution_id', 'E3SM-Project')
    call add_attributes()
    associate (g0 => bounds%begg, g1 => bounds%endg)
      call io%add_constant('topo', landio_gridcell, ldomain%topo(g0:g1), units='m', &
                           long_name='elevation of the cell')
      call add_land()
      call io%add_constant('pftmask', landio_gridcell, ldomain%pftm(g0:g1), &
                           long_name='1 where the pfts are real, 0 where they are made up')
      if (max_topounits > 1) call io%add_constant('topoPerGrid', landio_gridcell, &
        ldomain%num_tunits_per_grd(g0:g1), long_name='topounits in the cell')
    end associate
    allocate (soil(bounds%begc:bounds%endc, nlevgrnd, 4), source=spval)
    call add_ground(soil(:, :, 1), soil(:, :, 2), soil(:, :, 3), soil(:, :, 4))
    if (use_fates) call add_fates()
  end subroutine

  subroutine add_fates()
    use FatesInterfaceTypesMod
    call add_fates_indices()
    call add_bounds('levleaf', fates_hdim_levleaf, 'm2/m2', 'lower bound of leaf and stem area')
    call add_index('levelem', 'levelem', fates_hdim_levelem, 'element')
    call add_index('elmap_levelpft', 'levelpft', fates_hdim_elmap_levelpft, 'element')
    call add_index('pftmap_levelpft', 'levelpft', fates_hdim_pftmap_levelpft, 'pft')
    call add_index('elmap_levelcwd', 'levelcwd', fates_hdim_elmap_levelcwd, 'element')
    call add_index('cwdmap_levelcwd', 'levelcwd', fates_hdim_cwdmap_levelcwd, 'woody debris class')
    call add_index('elmap_levelage', 'levelage', fates_hdim_elmap_levelage, 'element')
    call add_index('agemap_levelage', 'levelage', fates_hdim_agemap_levelage, 'patch age class')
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
