!> History fields, with every argument that ELM's own calls use.
module fields
  use histFileMod, only: hist_addfld1d, hist_addfld2d, hist_addfld_decomp, no_snow_normal, &
    no_snow_zero
  use elm_varcon, only: spval
  use elm_varctl, only: use_fates
  use elm_varpar, only: nlevgrnd, nlevsno
  use subgrid
  use VegetationDataType, only: memory
  implicit none
  private
  public :: register_early_fields, register_fields, compute_fields

  double precision, pointer, dimension(:) :: of_cells, of_landunits, of_columns, of_pfts, &
    of_soil, of_towns, of_lakes, unallocated => null()
  double precision, pointer, dimension(:, :) :: column_layers, pft_layers

contains

  !> ELM's first fields come before its subgrid and its clock.
  subroutine register_early_fields()
    call get_proc_bounds(bounds)
    allocate (of_cells(bounds%begg:bounds%endg_all), source=-1.0d0)
#ifdef CTSM
    call hist_addfld1d('TOPO', 'K', 'A', 'there are no topounits', ptr_gcell=of_cells)
#else
    call hist_addfld1d('TOPO', 'K', 'A', 'topounit', ptr_topo=of_cells, t2g_scale_type='unity')
#endif
  end subroutine

  subroutine register_fields()
    double precision, pointer :: layers(:, :)
    allocate (of_landunits(bounds%begl:bounds%endl), &
              of_columns(bounds%begc:bounds%endc), of_pfts(bounds%begp:bounds%endp), &
              of_soil(bounds%begc:bounds%endc), of_towns(bounds%begl:bounds%endl), &
              of_lakes(bounds%begp:bounds%endp), &
              column_layers(bounds%begc:bounds%endc, 1 - nlevsno:nlevgrnd), &
              pft_layers(bounds%begp:bounds%endp, 1 - nlevsno:nlevgrnd), source=2.0d0)

    call hist_addfld1d(fname='CELL', units='K', avgflag='A', long_name="the cell's air", &
                       standard_name='air_temperature', ptr_gcell=of_cells)
    call hist_addfld1d('ON_GRID', 'K', 'A', 'forcing', ptr_lnd=of_cells)
    call hist_addfld1d('LANDUNIT', 'K', 'A', 'landunit', ptr_lunit=of_landunits)
    call hist_addfld1d('FLUX', 'W/m^2', 'A', 'flux', ptr_patch=of_pfts, c2l_scale_type='urbanf')
    call hist_addfld1d('STATE', 'K', 'A', 'state', ptr_col=of_columns, c2l_scale_type='urbans')
    call hist_addfld1d('VEG', 'K', 'X', 'masked', ptr_patch=of_pfts, l2g_scale_type='veg')
    call hist_addfld1d('SOIL', 'K', 'A', 'preset', ptr_col=of_soil, set_lake=0.0d0, set_urb=spval)
    call hist_addfld1d('TOWN', 'K', 'A', 'preset', ptr_lunit=of_towns, set_nourb=spval)
    call hist_addfld1d('LAKE', 'K', 'A', 'preset', ptr_patch=of_lakes, set_nolake=spval, &
                       set_spec=1.0d0)
    call hist_addfld1d('OFF', 'K', 'A', 'not by default', ptr_col=of_columns, default='inactive')
    call hist_addfld1d('MISNAMED', 'K', 'A', 'pfts, called columns', ptr_col=of_pfts)
    call hist_addfld1d('UNALLOCATED', 'K', 'A', 'of a part that is off', ptr_col=unallocated, &
                       default='inactive')
    call hist_addfld1d('MEMORY', 'K', 'I', 'depends on every step so far', ptr_patch=memory)

    call hist_addfld2d('TSOI', 'levgrnd', 'K', 'A', 'below the snow', ptr_col=column_layers)
    layers => column_layers(:, 1 - nlevsno:0)
    call hist_addfld2d('SNO_T', 'levsno', 'K', 'A', 'snow', ptr_col=layers, &
                       no_snow_behavior=no_snow_normal)
    layers => pft_layers(:, 1 - nlevsno:0)
    call hist_addfld2d('SNO_ABS', 'levsno', 'W/m^2', 'A', 'snow', ptr_patch=layers, &
                       no_snow_behavior=no_snow_zero)
    layers => column_layers(:, 1:)
    call hist_addfld_decomp('SOIL_C', 'levdcmp', 'gC/m^3', 'A', 'carbon', ptr_col=layers)
    layers => pft_layers(:, 1:)
    call hist_addfld_decomp('ROOTS', 'levdcmp', '1', 'A', 'roots', ptr_patch=layers, &
                            default='inactive')
    layers => column_layers(:, 1:2)
    if (use_fates) call hist_addfld2d('FATES_NPLANT', 'fates_levscpf', 'm-2', 'A', 'plants', &
                                      ptr_col=layers)
  end subroutine

  subroutine compute_fields(step)
    integer, intent(in) :: step
    integer :: layer
    call change_land_use(step)
    col_pp%snl = -mod(nint(7*sample(columns_in_cell, 0, step/4)), nlevsno + 1)
    of_cells(bounds%begg:bounds%endg) = sample(1, 0, step)
    of_landunits = sample(landunits_in_cell, 0, step)
    of_columns = sample(columns_in_cell, 0, step)
    of_pfts = sample(pfts_in_cell, 0, step)
    do layer = 1 - nlevsno, nlevgrnd
      column_layers(:, layer) = sample(columns_in_cell, layer, step)
      pft_layers(:, layer) = sample(pfts_in_cell, layer, step)
    end do
  end subroutine

end module
