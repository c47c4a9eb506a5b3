!> The names that elm-setup compares with landio's. It replaces this module, which is not compiled.
module histFileMod
  implicit none
  private
  public :: hist_addfld1d, hist_addfld2d, hist_htapes_wrapup, hist_update_hbuf

contains

  subroutine hist_addfld1d(fname, units, avgflag, long_name)
  end subroutine

  subroutine hist_addfld2d(fname, type2d, units, avgflag, long_name)
  end subroutine

  subroutine hist_update_hbuf(bounds)
  end subroutine

  subroutine hist_htapes_wrapup(rstwr, nlend, bounds, watsat_col, sucsat_col, bsw_col, hksat_col)
  end subroutine

end module
