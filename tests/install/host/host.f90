! 30 steps of 5 land cells on a 2 x 3 grid. Each cell has two columns of three layers.
program host
  use, intrinsic :: iso_fortran_env, only: r8 => real64
  use mpi
  use landio
  implicit none
  real(r8), parameter :: depth(3) = [0.5_r8, 1.0_r8, 2.0_r8]
  type(landio_recorder) :: io
  type(landio_axis) :: soil
  integer, allocatable :: ids(:), cell(:)
  real(r8), allocatable, target :: weight(:), t_soil(:, :)
  integer :: c, n, first, ierror

  call MPI_Init(ierror)
  call io%create(MPI_COMM_WORLD, landio_config_from_file('land.yaml'), &
                 landio_clock(start=landio_date(2000, 1, 1), dt=3600))
  ids = io%deal_cells(5)
  cell = [(c, c, c=1, size(ids))]
  weight = [(0.25_r8, 0.75_r8, c=1, size(ids))]
  allocate (t_soil(size(cell), 3), source=280.0_r8)

  call io%set_grid(lat=[-45.0_r8, 45.0_r8], lon=[0.0_r8, 120.0_r8, 240.0_r8], ids=ids)
  call io%add_level(landio_column, parent=cell, weight=weight)
  soil = io%add_axis('levgrnd', depth, units='m')
  call io%add_field('TSOI', landio_column, t_soil, axes=[soil], units='K')
  call io%add_state('T_SOISNO', landio_column, t_soil, axes=[soil])
  call io%start()

  first = int(io%nstep()) + 1
  do n = first, first + 29
    do c = 1, size(cell)
      t_soil(c, :) = t_soil(c, :) + (ids(cell(c)) - 1 + n)*weight(c)/depth
    end do
    call io%step(n)
  end do
  call io%write_restart()
  call io%close()
  call io%destroy()
  call MPI_Finalize(ierror)
end program
