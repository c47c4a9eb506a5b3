!> A global array that only the first rank keeps.
module WaterBudgetMod
  use spmdMod, only: masterproc
  implicit none
  double precision :: budget(2) = 0

contains

  subroutine WaterBudget_Accum(step)
    integer, intent(in) :: step
    if (masterproc) budget = budget + [1, step]
  end subroutine

  subroutine WaterBudget_Restart(ncid, flag)
    use ncdio_pio, only: file_desc_t, ncd_io, ncd_defvar
#ifndef CTSM
    use ncdio_pio, only: ncd_double
#endif
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag
#ifndef CTSM
    if (flag == 'define') then
      call ncd_defvar(varname='budg_fluxG', xtype=ncd_double, dim1name='budg_flux', &
                      long_name='budget', units='mm', ncid=ncid)
    else
      call ncd_io(flag=flag, varname='budg_fluxG', data=budget, ncid=ncid)
    end if
#endif
  end subroutine

end module
