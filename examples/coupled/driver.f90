!> A small coupler. It owns MPI, the clock and the restart alarm. Rank 0 is the atmosphere, and the
!> other ranks run two instances of the land.
!>
!>     mpirun -np 3 landio-coupled coupled.yaml STEPS STEPS_BETWEEN_RESTARTS
program driver
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  use mpi
  use land_component
  implicit none

  integer, parameter :: atmosphere = 0, dt = 1800
  type(land_instance), target :: land(2)
  integer :: component, ierror
  character(4096) :: config_path
  integer :: rank, ranks, steps, alarm_steps, first_step, last_step, nstep, i
  real(real64) :: air_temperature
  logical :: alarm

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  call read_arguments()
  call MPI_Comm_split(MPI_COMM_WORLD, merge(0, 1, rank == atmosphere), rank, component, ierror)

  first_step = 0
  if (rank /= atmosphere) then
    do i = 1, size(land)
      call land_init(land(i), component, config_path, i, dt, first_step)
    end do
  end if
  ! A real coupler has a restart of its own. This one takes the land's word for the time.
  call MPI_Bcast(first_step, 1, MPI_INTEGER, atmosphere + 1, MPI_COMM_WORLD, ierror)
  last_step = max(first_step - 1, 0) + steps

  do nstep = first_step, last_step
    if (rank == atmosphere) air_temperature = 272 + 9*sin(0.13_real64*nstep)
    call MPI_Bcast(air_temperature, 1, MPI_DOUBLE_PRECISION, atmosphere, MPI_COMM_WORLD, ierror)
    if (rank == atmosphere) cycle
    alarm = nstep > 0 .and. mod(nstep, alarm_steps) == 0
    do i = 1, size(land)
      call land_run(land(i), nstep, air_temperature + (i - 1), alarm)
    end do
  end do

  if (rank /= atmosphere) then
    do i = 1, size(land)
      call land_final(land(i))
    end do
  end if
  call MPI_Comm_free(component, ierror)
  call MPI_Finalize(ierror)

contains

  subroutine read_arguments()
    call get_command_argument(1, config_path)
    steps = count_argument(2)
    alarm_steps = count_argument(3)
    if (command_argument_count() == 3 .and. min(steps, alarm_steps) > 0 .and. ranks > 1) return
    if (rank == 0) write (error_unit, '(a)') &
      'Usage, on 2 ranks or more: landio-coupled CONFIG.yaml STEPS STEPS_BETWEEN_RESTARTS'
    call MPI_Finalize(ierror)
    stop 2
  end subroutine

  integer function count_argument(position)
    integer, intent(in) :: position
    character(32) :: text
    integer :: status
    call get_command_argument(position, text)
    read (text, '(i32)', iostat=status) count_argument
    if (status /= 0) count_argument = 0
  end function

end program
