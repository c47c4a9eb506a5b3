!> Takes the place of ELM's module.
module histFileMod
  use landio_host_tapes
  use landio_host_extras, only: keep_soil_properties
  use decompMod, only: bounds_type
  use shr_kind_mod, only: r8 => shr_kind_r8
  implicit none
  private :: keep_soil_properties, bounds_type, r8

contains

  !> Nothing to do: landio samples and writes in one call, and no field changes before that.
  subroutine hist_update_hbuf(bounds)
    type(bounds_type), intent(in) :: bounds
  end subroutine

  subroutine hist_htapes_wrapup(rstwr, nlend, bounds, watsat_col, sucsat_col, bsw_col, hksat_col)
    logical, intent(in) :: rstwr, nlend
    type(bounds_type), intent(in) :: bounds
    real(r8), intent(in), dimension(:, :) :: watsat_col, sucsat_col, bsw_col, hksat_col
    call keep_soil_properties(watsat_col, sucsat_col, bsw_col, hksat_col)
    call landio_step_tapes()
    call landio_end_step(rstwr, nlend)
  end subroutine

end module
