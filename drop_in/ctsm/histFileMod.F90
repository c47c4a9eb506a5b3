!> Takes the place of CTSM's module.
module histFileMod
  use landio_host_tapes
  use decompMod, only: bounds_type
  use shr_kind_mod, only: r8 => shr_kind_r8
  implicit none
  private :: bounds_type, r8

contains

  !> Samples and writes. By the next call, dynamic vegetation may have changed the fields.
  subroutine hist_update_hbuf(bounds)
    type(bounds_type), intent(in) :: bounds
    call landio_step_tapes()
  end subroutine

  subroutine hist_htapes_wrapup(rstwr, nlend, bounds, watsat_col, sucsat_col, bsw_col, hksat_col, &
      cellsand_col, cellclay_col)
    logical, intent(in) :: rstwr, nlend
    type(bounds_type), intent(in) :: bounds
    real(r8), intent(in), dimension(:, :) :: watsat_col, sucsat_col, bsw_col, hksat_col, &
      cellsand_col, cellclay_col
    call landio_end_step(rstwr, nlend)
  end subroutine

end module
