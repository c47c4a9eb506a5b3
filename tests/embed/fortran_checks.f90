!> Runs the check that its argument names, for test_fortran.py.
program fortran_checks
  use mpi
  use fortran_interpolation
  use fortran_mistakes
  use fortran_round_trip
  implicit none
  character(16) :: check
  integer :: ierror

  call get_command_argument(1, check)
  if (check == 'mistakes') call create_without_mpi()
  call MPI_Init(ierror)
  select case (check)
  case ('write'); call write_all()
  case ('read'); call read_all()
  case ('domain'); call write_domain()
  case ('computed'); call write_computed()
  case ('interpolate'); call interpolate()
  case ('mistakes'); call make_mistakes()
  case ('no_stat'); call fail_without_stat()
  case default; error stop 'unknown check'
  end select
  call MPI_Finalize(ierror)
  if (check == 'mistakes') call create_without_mpi()
end program
