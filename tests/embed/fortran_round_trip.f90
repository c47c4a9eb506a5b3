!> Writes arrays of every kind and layout, whose values test_fortran.py knows, and reads them back.
module fortran_round_trip
  use, intrinsic :: iso_c_binding, only: c_bool
  use fortran_fixture
  implicit none
  private
  public :: write_all, read_all, write_domain, write_computed

  type :: record
    integer :: tag
    real(real64) :: first, second
  end type

  ! Element (a, b) of cell `id` is 100 * id + 10 * a + b, in any layout.
  type :: model
    real(real64), allocatable :: cube(:, :, :), points_last(:, :), spaced(:), table(:, :)
    real(real32), allocatable :: single(:)
    integer, allocatable :: whole(:)
    integer(int64), allocatable :: long(:)
    logical, allocatable :: flag(:)
    logical(c_bool), allocatable :: byte(:)
    type(record), allocatable :: records(:)
    integer :: counter
  end type

contains

  subroutine fill(m, ids)
    type(model), intent(out) :: m
    integer, intent(in) :: ids(:)
    integer :: n, a, b
    n = size(ids)
    allocate (m%cube(7:6 + n, -2:0, 2), m%points_last(0:2, -5:n - 6), m%table(3, 2), m%records(n))
    allocate (m%spaced(2*n), source=-1.0_real64)
    do a = 1, 3
      do b = 1, 2
        m%cube(:, a - 3, b) = 100*ids + 10*a + b
        m%table(a, b) = 10*a + b
      end do
      m%points_last(a - 1, :) = 100*ids + 10*a
    end do
    m%spaced(2*n:1:-2) = 100*ids
    m%records = [(record(0, -1, 100*ids(a)), a=1, n)]
    m%single = 100.0*ids
    m%whole = 100*ids
    m%long = 2_int64**40 + ids
    m%flag = ids > 2
    m%byte = logical(ids == 2, c_bool)
    m%counter = 42
  end subroutine

  subroutine describe_state(io, m, a, b)
    type(landio_recorder), intent(in) :: io
    type(model), intent(inout), target :: m
    type(landio_axis), intent(out) :: a, b
    real(real64), pointer :: component(:)
    a = io%add_axis('a     ', [5, 6, 7], units='m   ', long_name='depth   ', &
                    positive='down ', bounds=[4, 6, 7, 9])
    b = io%add_axis('b', 2)
    component => m%records(:)%second
    call io%add_state('cube', landio_gridcell, m%cube, axes=[a, b], units='K  ', long_name='a cube')
    call io%add_state('points_last', landio_gridcell, m%points_last, axes=[a], point_dim=2)
    call io%add_state('spaced', landio_gridcell, m%spaced(size(m%spaced):1:-2))
    call io%add_state('component', landio_gridcell, component)
    call io%add_state('single', landio_gridcell, m%single)
    call io%add_state('long', landio_gridcell, m%long)
    call io%add_state('flag', landio_gridcell, m%flag)
    call io%add_state('byte', landio_gridcell, m%byte)
    call io%add_state('counter', landio_global, m%counter)
    call io%add_state('table', landio_global, m%table, axes=[a, b])
  end subroutine

  subroutine write_all()
    type(landio_recorder) :: io
    type(model), target :: m
    type(landio_axis) :: a, b
    type(landio_timers) :: timers
    integer, allocatable :: ids(:)
    integer, allocatable, target :: present_layers(:)
    real(real32), allocatable, target :: weight(:)
    real(real64), allocatable, target :: scale(:), columns(:, :), subnormal(:)
    logical, allocatable, target :: active(:)
    integer, target :: warnings
    character(20), parameter :: blank = ''
    integer :: i, n

    warnings = 0
    call open_small(io, '{hist_nhtfrq: 2, hist_ndens: 1, hist_type1d_pertape: GRID, '// &
                    'restart_option: nsteps, restart_n: 2}', ids, counting_log(warnings))
    call fill(m, ids)
    call describe_state(io, m, a, b)
    call io%add_state('whole', landio_gridcell, m%whole)
    call io%add_field('SLICE   ', landio_gridcell, m%cube(:, :, 2), axes=[a], units='K   ', &
                      long_name='a slice ', standard_name='soil_temperature ', avgflag='X  ')
    call io%add_field('ACROSS', landio_gridcell, m%cube(:, -1, :), axes=[b], avgflag=blank)
    call io%add_field('HIDDEN', landio_gridcell, m%single, default_on=.false.)
    call io%add_constant('FIXED', landio_gridcell, m%single)

    ! Intel's main program flushes these to zero, and so would landio's sums.
    allocate (subnormal, source=transfer(int(1000*ids, int64), 1.0_real64, size(ids)))
    call io%add_field('SUBNORMAL', landio_gridcell, subnormal)

    ! Three columns a cell: 8 with weight 1/4 and scale 3, 4 with weight 1/4, and an inactive one.
    n = size(ids)
    weight = [(0.25, 0.25, 0.5, i=1, n)]
    active = [(.true., .true., .false., i=1, n)]
    scale = [(3, 1, 1, i=1, n)]
    present_layers = [(2, 1, 2, i=1, n)]
    allocate (columns(3*n, 2))
    columns(:, :) = spread([(8, 4, 1000, i=1, n)], 2, 2)
    call io%add_level(landio_column, [(i, i, i, i=11, 10 + n)], weight, active=active, &
                      first_index=11)
    call io%add_field('SCALED', landio_column, columns(:, 1), column_scale=scale)
    call io%add_field('SNOW', landio_column, columns, axes=[b], layers_present=present_layers)
    call io%add_field('ZEROED', landio_column, columns, axes=[b], layers_present=present_layers, &
                      absent_as_zero=.true.)
    call io%set_attribute('text  ', 'padded   ')
    call io%set_attribute('whole', 7)
    call io%set_attribute('real', 0.5_real64)
    call io%set_attribute('single', 0.25)
    call io%set_attribute('long', 2_int64**62 + 1)
    call io%start()
    call expect(io%start_type() == landio_startup .and. .not. io%restart_due(), 'a startup run')

    ! Only arrays that were not copied can show landio these changes.
    m%cube = m%cube + 0.5_real64
    call io%step(1)
    m%cube = m%cube - 0.5_real64
    call expect(io%restart_due(), 'a restart is due')
    call io%put('temporary', landio_gridcell, 2*m%cube(:, :, 1), axes=[a])
    call io%put('answer', landio_global, .true.)
    call io%put_counts('item', landio_gridcell, ids - 1)
    call io%put_items('owner', 'item', [(spread(ids(i), 1, ids(i) - 1), i=1, n)])
    call io%step(2_int64)
    call io%flush()
    call io%close()

    call print_names(io%files())
    timers = io%timers()
    call expect(timers%sample_seconds >= 0, 'timers')
    if (my_rank() == 0) call expect(timers%bytes_written > 0, 'bytes written')
    call expect(warnings == merge(1, 0, my_rank() == 0), 'a warning of the idle key')
    call io%destroy()
  end subroutine

  subroutine print_names(paths)
    character(*), intent(in) :: paths(:)
    integer :: i
    if (my_rank() /= 0) return
    print '(2a)', 'version ', landio_version(), ('file ', trim(paths(i)), i=1, size(paths))
  end subroutine

  subroutine read_all()
    character(*), parameter :: yaml = '{start_type: continue, hist_empty_htapes: true}'
    type(landio_recorder) :: io
    type(model), target :: m, expected
    type(landio_axis) :: a, b
    type(landio_clock) :: saved
    type(landio_date) :: now
    integer, allocatable :: ids(:), counts(:), owners(:)
    real(real64), allocatable :: temporary(:, :)
    real(real32), allocatable, target :: weight(:)
    integer, target :: absent
    integer(int64) :: nstep
    logical :: found, answer
    integer :: i

    call landio_resume_point(MPI_COMM_WORLD, landio_config(), found)
    call expect(.not. found, 'a startup run resumes nothing')
    call landio_resume_point(MPI_COMM_WORLD, landio_config_from_text(yaml), found, saved, nstep, &
                             now)
    call expect(found .and. nstep == 2 .and. saved%dt == 3600, 'the step to resume')
    call expect(saved%calendar == landio_day360 .and. saved%start%day == 30 .and. &
                saved%reference%month == 1, 'the clock to resume')
    call expect(all([now%month, now%day, now%second] == [3, 1, 3600]), 'the date to resume')

    call open_small(io, yaml, ids, counting_log())
    allocate (weight(3*size(ids)), source=0.25)
    call io%add_level(landio_column, [(i, i, i, i=1, size(ids))], weight)
    call fill(expected, ids)
    call fill(m, 0*ids)
    m%table = 0
    m%counter = 0
    absent = 5
    call describe_state(io, m, a, b)
    call io%add_state('renamed', landio_gridcell, m%whole, &
                      former_names=['never   ', '        ', 'whole   '])
    call io%add_state('absent', landio_global, absent, optional=.true.)
    call io%start()
    now = io%now()
    call expect(io%start_type() == landio_continue_run .and. io%nstep() == 2 .and. now%day == 1, &
                'a continue run')
    call expect(all(m%cube == expected%cube) .and. all(m%table == expected%table), 'two axes')
    call expect(all(m%points_last == expected%points_last), 'points last')
    call expect(all(m%spaced == expected%spaced), 'a stride, and what lies between')
    call expect(all(m%records%second == 100*ids) .and. all(m%records%first == -1), 'a component')
    call expect(all(m%single == expected%single) .and. all(m%long == expected%long), 'kinds')
    call expect(all(m%flag .eqv. expected%flag) .and. all(m%byte .eqv. expected%byte), 'logicals')
    call expect(all(transfer(m%flag, [0]) == transfer(expected%flag, [0])) .and. &
                all(transfer(m%byte, ['a']) == transfer(expected%byte, ['a'])), 'the bits of true')
    call expect(all(m%whole == expected%whole), 'a former name')
    call expect(m%counter == 42 .and. absent == 5, 'scalars')

    allocate (temporary(3, size(ids)), counts(size(ids)))
    call io%get('temporary', landio_gridcell, temporary, found, axes=[a], point_dim=2)
    call expect(found .and. all(transpose(temporary) == 2*m%cube(:, :, 1)), 'get')
    call io%get('nothing', landio_gridcell, counts, found)
    call expect(.not. found, 'get of an absent name')
    answer = .false.
    call io%get('reply', landio_global, answer, found, former_names=['      ', 'answer'])
    call expect(found .and. answer, 'get of a scalar')
    call io%get_counts('item', landio_gridcell, counts, found)
    call expect(found .and. all(counts == ids - 1), 'get_counts')
    allocate (owners(sum(counts)))
    call io%get_items('holder', 'item', owners, found, former_names=['owner'])
    call expect(found .and. all(owners == [(spread(ids(i), 1, counts(i)), i=1, size(ids))]), &
                'get_items')
    call io%destroy()
  end subroutine

  !> A quarter of each cell's land is oak, whose value is the cell's id, and half is grass, with 10.
  subroutine write_computed()
    type(landio_recorder) :: io
    integer, allocatable :: ids(:)
    real(real64), allocatable, target :: weight(:), values(:)
    integer, allocatable, target :: codes(:)
    integer :: i, n
    call io%create(MPI_COMM_WORLD, landio_config_from_text( &
                   '{hist_nhtfrq: 1, hist_define: {twice: 2 * X}, hist_fincl1: [twice], '// &
                   'hist_by_type: pft, hist_reduce: total}'), clock)
    ids = io%deal_cells(4)
    n = size(ids)
    call io%set_grid([0.0_real64, 1.0_real64], [0.0_real64, 1.0_real64, 2.0_real64], ids, &
                     area=[(2.0_real64, i=1, n)], landfrac=ids/4.0_real64)
    weight = [(0.25, 0.5, i=1, n)]
    values = [(ids(i), 10, i=1, n)]
    codes = [(3, 3, i=1, n)]
    call io%add_level(landio_pft, [(i, i, i=1, n)], weight, changing_type=codes)
    call io%name_type(landio_pft, 7, 'oak   ')
    call io%add_field('X', landio_pft, values)
    call io%start()
    codes(1::2) = 7
    call io%step(1)
    call io%destroy()
  end subroutine

  subroutine write_domain()
    type(landio_recorder) :: io
    type(landio_domain), target :: domain
    real(real64), allocatable, target :: marks(:)
    call io%create(MPI_COMM_WORLD, &
                   landio_config_from_text('{hist_nhtfrq: 1, hist_fields_list_file: true}'), clock)
    call io%read_domain('domain.nc   ', domain)
    call io%set_grid(domain)
    call io%add_field('ID', landio_gridcell, domain%ids)
    marks = -domain%ids
    call io%set_missing_value(-1.0_real64)
    call io%add_field('HOSTS_MARK', landio_gridcell, marks)
    call io%add_field('OWN_MARK', landio_gridcell, marks, missing_value=-2.0_real64)
    call io%add_constant('FIXED_MARK', landio_gridcell, marks, missing_value=-4.0_real64)
    call io%add_field('LAT', landio_gridcell, domain%cell_lat)
    call io%add_field('LON', landio_gridcell, domain%cell_lon)
    call io%add_field('FRAC', landio_gridcell, domain%frac)
    call io%start()
    call io%step(1)
    call io%destroy()
  end subroutine

end module
