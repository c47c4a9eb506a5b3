!> Six-hour steps from the last day of January.
module elm_time_manager
  implicit none
  character(*), parameter :: GREGORIAN_C = 'GREGORIAN'
  integer, parameter, private :: step_size = 21600
#ifdef CTSM
  integer :: nstep = 1
#else
  integer :: nstep = 0
#endif

contains

  integer function get_nstep()
    get_nstep = nstep
  end function

  integer function get_step_size()
    get_step_size = step_size
  end function

  character(32) function get_calendar()
    get_calendar = 'NO_LEAP'
  end function

  subroutine get_start_date(yr, mon, day, tod)
    integer, intent(out) :: yr, mon, day, tod
    yr = 2000
    mon = 1
    day = 31
    tod = 0
  end subroutine

  subroutine get_ref_date(yr, mon, day, tod)
    integer, intent(out) :: yr, mon, day, tod
    call get_start_date(yr, mon, day, tod)
  end subroutine

  subroutine get_curr_date(yr, mon, day, tod)
    integer, intent(out) :: yr, mon, day, tod
    yr = 2000
    mon = merge(1, 2, nstep < 4)
    day = merge(31, nstep/4, nstep < 4)
    tod = mod(nstep, 4)*step_size
  end subroutine

  !> Restarts are in February.
  subroutine timemgr_restart_io(ncid, flag)
    use ncdio_pio, only: file_desc_t, var_desc_t, ncd_int
    use restUtilMod
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag
    integer :: date, seconds
    logical :: readvar
    date = 20000200 + nstep/4
    seconds = mod(nstep, 4)*step_size
    call restartvar(ncid=ncid, flag=flag, varname='timemgr_rst_curr_ymd', xtype=ncd_int, &
                    long_name='date', interpinic_flag='skip', readvar=readvar, data=date)
    call restartvar(ncid=ncid, flag=flag, varname='timemgr_rst_curr_tod', xtype=ncd_int, &
                    long_name='seconds', interpinic_flag='skip', readvar=readvar, data=seconds)
    if (flag == 'read') nstep = 4*max(date - 20000200, 0) + seconds/step_size + 1
  end subroutine

end module
