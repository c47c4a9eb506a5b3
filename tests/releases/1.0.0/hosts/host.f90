! host CONFIG LAST_STEP: the grid of domain.nc with a landunit, two columns and two pfts to a cell,
! and beside it a second instance of one cell. Rank 0 writes what landio answers to answers.txt.
module frozen_log
  use, intrinsic :: iso_fortran_env, only: error_unit
  use landio
  implicit none

  type, extends(landio_log_sink) :: warnings_only
    integer :: unit = error_unit
  contains
    procedure :: log => write_log
  end type

contains

  subroutine write_log(self, severity, message)
    class(warnings_only), intent(inout) :: self
    integer, intent(in) :: severity
    character(*), intent(in) :: message
    if (severity /= landio_severity_note) write (self%unit, '(a)') message
  end subroutine

end module

module frozen_model
  use, intrinsic :: iso_c_binding, only: c_bool
  use, intrinsic :: iso_fortran_env, only: int64, r4 => real32, r8 => real64
  use landio
  implicit none

  integer :: answers
  type(landio_axis) :: soil, pool
  integer, allocatable, target :: key(:), snl(:), cohorts(:), basin(:)
  integer(int64), allocatable, target :: seed(:)
  real(r4), allocatable, target :: pft_weight(:), rain(:)
  real(r8), allocatable, target :: whole(:), weight(:), in_cell(:), scale(:), frac(:)
  real(r8), allocatable, target :: t_soil(:, :), carbon(:, :, :), snow(:, :), gpp(:)
  real(r8), allocatable :: water(:, :), biomass(:, :)
  real(r8), target :: co2 = 280, totals(2) = 0
  logical, allocatable, target :: active(:), frozen(:)
  logical(c_bool), allocatable, target :: burnt(:)

contains

  elemental real(r8) function noise(point, stream)
    integer, intent(in) :: point, stream
    integer(int64) :: x
    x = mod(point*7919_int64 + stream*104729_int64, 65521_int64)
    noise = mod(mod(x*x + 17, 65521_int64), 1000_int64)/7.0_r8
  end function

  subroutine describe_land(io)
    type(landio_recorder), intent(in) :: io
    type(landio_domain) :: domain
    integer :: c, cells, columns
    call io%read_domain('domain.nc', domain)
    write (answers, '(a, 3(1x, i0), l2)') 'domain', size(domain%lat), size(domain%lon), &
      domain%unstructured_size, domain%has_area
    cells = size(domain%ids)
    columns = 2*cells
    basin = int(domain%ids)
    frac = domain%frac
    key = [(2*basin(c), 2*basin(c) + 1, c=1, cells)]
    weight = [(0.3_r8, 0.7_r8, c=1, cells)]
    in_cell = 0.9_r8*weight
    scale = 1 + mod(key, 3)/3.0_r8
    active = key /= 5
    allocate (whole(cells), source=1.0_r8)
    allocate (pft_weight(columns), source=0.9_r4)
    call io%set_grid(domain)
    call io%add_level(landio_landunit, [(c, c=1, cells)], whole, type=1 + mod(basin, 3))
    call io%add_level(landio_column, parent=[(c, c, c=101, 100 + cells)], weight=weight, &
                      active=active, weight_in_cell=in_cell, first_index=101)
    call io%add_level(landio_pft, parent=[(c, c=1, columns)], weight=pft_weight, type=mod(key, 5))
    call io%set_attribute('source', 'frozen Fortran host   ')
    call io%set_attribute('member', 7)
    call io%set_attribute('tuning', 0.1_r8)

    allocate (t_soil(columns, -1:2), carbon(columns, 2, 2), snow(2, columns), source=1.0_r8)
    allocate (gpp(2*columns), water(columns, 2), source=0.0_r8)
    allocate (rain(cells), source=0.0_r4)
    allocate (seed(cells), source=2_int64**60)
    allocate (snl(columns), cohorts(columns), source=0)
    allocate (frozen(columns), source=.false.)
    allocate (burnt(columns), source=.false._c_bool)
  end subroutine

  subroutine describe_arrays(io)
    type(landio_recorder), intent(in) :: io
    type(landio_axis) :: levsno
    soil = io%add_axis('levgrnd', [0.5_r4, 2.0_r4], units='m', long_name='soil levels')
    pool = io%add_axis('pool', [10, 20])
    levsno = io%add_axis('levsno', 2)
    call io%add_field('TSOI', landio_column, t_soil(:, 1:), axes=[soil], units='K', &
                      long_name='soil temperature', standard_name='soil_temperature')
    call io%add_field('SOILC', landio_column, carbon, axes=[soil, pool], landunit_mask='veg')
    call io%add_field('SNO_T', landio_column, snow, axes=[levsno], point_dim=2, avgflag='M', &
                      layers_present=snl, absent_as_zero=.true.)
    call io%add_field('GPP', landio_pft, gpp(::2), column_scale=scale, default_on=.false.)
    call io%add_field('RAIN', landio_gridcell, rain)
    call io%add_field('SNL', landio_column, snl)
    call io%add_constant('landfrac', landio_gridcell, frac, long_name='land fraction')
    call io%add_constant('BASIN', landio_gridcell, basin)
    call io%add_state('T_SOISNO', landio_column, t_soil(:, 1:), axes=[soil], units='K')
    call io%add_state('rain', landio_gridcell, rain)
    call io%add_state('seed', landio_gridcell, seed)
    call io%add_state('frozen', landio_column, frozen)
    call io%add_state('burnt', landio_pft, burnt)
    call io%add_state('co2', landio_global, co2)
    call io%add_state('totals', landio_global, totals, axes=[pool])
    if (io%start_type() == landio_startup) then
      call io%add_state('carbon', landio_column, carbon, axes=[soil, pool])
    else
      call io%add_state('soilc', landio_column, carbon, axes=[soil, pool], former_names=['carbon'])
      call io%add_state('added_later', landio_column, key, optional=.true.)
    end if
  end subroutine

  subroutine get(io)
    type(landio_recorder), intent(in) :: io
    logical :: found(3)
    call io%get('WATER', landio_column, water, found(1), axes=[soil])
    call io%get_counts('cohort', landio_column, cohorts, found(2))
    if (.not. found(2)) cohorts(:) = mod(key, 3)
    allocate (biomass(sum(cohorts), 2), source=0.0_r8)
    call io%get_items('biomass', 'cohort', biomass, found(3), axes=[pool])
    write (answers, '(a, 3l2)') 'get', found
  end subroutine

  subroutine put(io)
    type(landio_recorder), intent(in) :: io
    call io%put('WATER', landio_column, water, axes=[soil], units='mm', long_name='stored water')
    call io%put_counts('cohort', landio_column, cohorts)
    call io%put_items('biomass', 'cohort', biomass, axes=[pool], units='kg')
  end subroutine

  subroutine advance(step)
    integer, intent(in) :: step
    integer :: c, j, n
    co2 = co2 + 1/7.0_r8
    totals = totals + noise([1, 2], step)
    seed(:) = seed + basin*step
    rain(:) = rain + real(noise(basin, step), r4)
    frozen(:) = frozen .neqv. mod(key + step, 3) == 0
    burnt(:) = burnt .neqv. mod(key + step, 5) == 0
    snl(:) = -mod(key + step/8, 3)
    do j = 1, 2
      water(:, j) = water(:, j) + noise(key + j, step)
      t_soil(:, j) = t_soil(:, j) + water(:, j)/merge(300, 100, frozen)
      carbon(:, j, 1) = carbon(:, j, 1) + noise(key + j, step + 1)
      carbon(:, j, 2) = carbon(:, j, 2) + noise(key + j, step + 2)
      snow(j, :) = noise(key + j, step + 3)
      biomass(:, j) = biomass(:, j) + &
                      [((noise(key(c) + n + j, step), n=1, cohorts(c)), c=1, size(key))]
    end do
    gpp(::2) = merge(landio_missing, noise(key, step + 4), burnt)
  end subroutine

end module

program host
  use mpi_f08
  use frozen_log
  use frozen_model
  implicit none
  character(80) :: path, argument
  integer :: rank, last_step

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  if (rank == 0) then
    open (newunit=answers, file='answers.txt', status='replace')
  else
    open (newunit=answers, status='scratch')
  end if
  call get_command_argument(1, path)
  call get_command_argument(2, argument)
  read (argument, *) last_step
  call run()
  close (answers)
  call MPI_Finalize()

contains

  subroutine run()
    type(landio_recorder) :: io
    type(landio_config) :: config
    type(landio_clock) :: clock
    type(landio_date) :: now
    type(landio_timers) :: timers
    character(500) :: message
    integer(int64) :: nstep
    integer :: step, stat
    logical :: resumes

    message = ''
    call io%create(MPI_COMM_WORLD, landio_config_from_text('unclosed: ['), landio_clock(), &
                   stat=stat, errmsg=message)
    write (answers, '(a, 2l2)') 'refused', stat == landio_error_config, message /= ''

    config = landio_config_from_file(path)
    clock = landio_clock(calendar=landio_noleap, start=landio_date(1, 2, 26), dt=21600)
    nstep = -1
    call landio_resume_point(MPI_COMM_WORLD, config, resumes, clock=clock, nstep=nstep, now=now)
    write (answers, '(a, l2, 5(1x, i0))') 'resume_point', resumes, nstep, now
    call io%create(MPI_COMM_WORLD, config, clock, log=warnings_only())
    call describe_land(io)
    call describe_arrays(io)
    call io%start(stat=stat)
    write (answers, '(a, l2, 2(1x, i0))') 'start', stat == landio_ok, io%start_type(), io%nstep()
    call get(io)
    do step = int(io%nstep()) + 1, last_step
      call advance(step)
      if (io%restart_due()) write (answers, '(a, 1x, i0)') 'restart_due', step
      call put(io)
      call io%step(step)
    end do
    call put(io)
    if (resumes) call io%write_restart('state.nc')
    call io%flush()
    if (.not. resumes) call run_second_instance()
    call io%close()

    write (answers, '(a, 4(1x, i0))') 'now', io%now()
    call list(io%files())
    timers = io%timers()
    write (answers, '(a, 2l2)') 'timers', timers%sample_seconds > 0, timers%bytes_written > 0
    write (answers, '(a, l2)') 'version', landio_version() >= '1'
    call io%destroy()
  end subroutine

  subroutine list(paths)
    character(*), intent(in) :: paths(:)
    integer :: i
    write (answers, '(2a)') ('file ', trim(paths(i)), i=1, size(paths))
  end subroutine

  ! All ranks but one own nothing.
  subroutine run_second_instance()
    type(landio_recorder) :: io
    integer(int64), allocatable :: ids(:)
    real(r8), allocatable, target :: air(:)
    call io%create(MPI_COMM_WORLD%MPI_VAL, &
                   landio_config_from_text('lnd: {caseid: f, inst_suffix: _0002}', group='lnd'), &
                   landio_clock(landio_all_leap, landio_date(3, 2, 28), 86400, landio_date(3)))
    allocate (ids, source=io%deal_cells(1_int64))
    allocate (air(size(ids)), source=0.0_r8)
    call io%set_grid([10.0_r8], [20.0_r8], ids - 1, area=air + 5, first_index=0)
    call io%add_field('TBOT', landio_gridcell, air)
    call io%start()
    do while (io%nstep() < 2)
      air(:) = air + 1/7.0_r8
      call io%step(io%nstep() + 1)
    end do
    call io%write_restart()
    call io%destroy()
  end subroutine

end program
