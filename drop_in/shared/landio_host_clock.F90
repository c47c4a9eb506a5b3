!> The clock of a startup run. It is in no module, because the time manager uses its caller.
subroutine landio_host_clock(clock)
  use landio, only: landio_clock, landio_gregorian
  use @prefix@_time_manager, only: get_calendar, get_start_date, get_ref_date, get_step_size, &
    GREGORIAN_C
  implicit none
  type(landio_clock), intent(out) :: clock
  if (get_calendar() == GREGORIAN_C) clock%calendar = landio_gregorian
  clock%dt = get_step_size()
  associate (start => clock%start, reference => clock%reference)
    call get_start_date(start%year, start%month, start%day, start%second)
    call get_ref_date(reference%year, reference%month, reference%day, reference%second)
  end associate
end subroutine
