!> The modules that only CTSM has, and that ctsm-setup leaves alone.
module dynSubgridControlMod
  implicit none
  logical :: is_transient = .false.
contains
  logical function run_has_transient_landcover()
    run_has_transient_landcover = is_transient
  end function

  logical function get_vars_1dwt_w_time()
    get_vars_1dwt_w_time = .false.
  end function
end module

module SoilBiogeochemDecompCascadeConType
  implicit none
  integer, parameter :: no_soil_decomp = 0, decomp_method = 1
end module

module clm_instMod
  implicit none
  type :: soilstate_type
    double precision, pointer, dimension(:, :) :: watsat_col, sucsat_col, bsw_col, hksat_col, &
      cellsand_col, cellclay_col
  end type
  type(soilstate_type) :: soilstate_inst
end module

module subgridAveMod
  use decompMod, only: bounds_type, columns_in_cell
  implicit none
contains
  subroutine c2g(bounds, carr, garr, c2l_scale_type, l2g_scale_type)
    type(bounds_type), intent(in) :: bounds
    double precision, intent(in) :: carr(:)
    double precision, intent(out) :: garr(:)
    character(*), intent(in) :: c2l_scale_type, l2g_scale_type
    garr = carr(::columns_in_cell)
  end subroutine
end module
