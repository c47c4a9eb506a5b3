! Reads each namelist file named on the command line, and prints every element that it sets.
program oracle
  implicit none
  integer, parameter :: tapes = 12, unset = -12345
  integer :: hist_nhtfrq(tapes), nsegspc, file, unit, i
  logical :: hist_dov2xy(tapes), first_try(tapes)
  character(64) :: hist_sites(tapes), caseid, path
  complex :: other(2, 2)
  namelist /elm_inparm/ hist_nhtfrq, nsegspc, hist_dov2xy, hist_sites, caseid, other

  do file = 1, command_argument_count()
    call get_command_argument(file, path)
    ! A logical was set if it does not depend on what it held before.
    call read_over(.true.)
    first_try = hist_dov2xy
    call read_over(.false.)
    if (nsegspc /= unset) print '(a, "|nsegspc|1|", i0)', trim(path), nsegspc
    if (caseid /= '') print '(a, "|caseid|1|", a)', trim(path), trim(adjustl(caseid))
    do i = 1, tapes
      if (hist_nhtfrq(i) /= unset) &
        print '(a, "|hist_nhtfrq|", i0, "|", i0)', trim(path), i, hist_nhtfrq(i)
      if (hist_dov2xy(i) .eqv. first_try(i)) &
        print '(a, "|hist_dov2xy|", i0, "|", l1)', trim(path), i, hist_dov2xy(i)
      if (hist_sites(i) /= '') &
        print '(a, "|hist_sites|", i0, "|", a)', trim(path), i, trim(adjustl(hist_sites(i)))
    end do
  end do

contains

  subroutine read_over(earlier)
    logical, intent(in) :: earlier
    hist_nhtfrq = unset
    nsegspc = unset
    hist_dov2xy = earlier
    hist_sites = ''
    caseid = ''
    open (newunit=unit, file=path, status='old', action='read')
    read (unit, nml=elm_inparm)
    close (unit)
  end subroutine read_over

end program oracle
