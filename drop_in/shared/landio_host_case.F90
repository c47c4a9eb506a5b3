!> Finds the user's landio.yaml.
module landio_host_case
  implicit none
  private
  public :: find_settings

contains

  !> It may be in the run folder or the case's, and a clone has it as user_nl_landio. `path` is the
  !> first of these that sets a key, and `rival` another that sets other ones. Either may be blank.
  subroutine find_settings(path, rival)
    character(*), intent(out) :: path, rival
    character(len(path)) :: case_folder
    path = ''
    rival = ''
    call consider('landio.yaml')
    case_folder = lines_of('CASEROOT')  ! CIME leaves it in each run folder.
    if (case_folder == '') return
    case_folder = case_folder(:index(case_folder, new_line('a')) - 1)
    call consider(trim(case_folder)//'/landio.yaml')
    call consider(trim(case_folder)//'/user_nl_landio')

  contains

    subroutine consider(file)
      character(*), intent(in) :: file
      if (lines_of(file) == '') return
      if (path == '') then
        path = file
      else if (rival == '') then
        if (lines_of(file) /= lines_of(trim(path))) rival = file
      end if
    end subroutine

  end subroutine

  !> Without blank lines and comments. A file that cannot be read has a line, so that landio tries
  !> it too, and tells why.
  function lines_of(file) result(lines)
    character(*), intent(in) :: file
    character(:), allocatable :: lines
    character(4096) :: line
    integer :: unit, status
    logical :: exists
    lines = ''
    inquire (file=file, exist=exists)
    if (.not. exists) return
    open (newunit=unit, file=file, action='read', status='old', iostat=status)
    if (status /= 0) then
      lines = file//new_line('a')
      return
    end if
    do
      read (unit, '(a)', iostat=status) line
      if (status /= 0) exit
      if (line /= '' .and. index(adjustl(line), '#') /= 1) lines = lines//trim(line)//new_line('a')
    end do
    close (unit)
  end function

end module
