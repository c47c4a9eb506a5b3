!> Starts five cells from a restart of three, and again from the saved result.
module fortran_interpolation
  use fortran_fixture
  implicit none
  private
  public :: interpolate

  integer, parameter :: soil = 1, glacier = 4, lake = 5

contains

  subroutine interpolate()
    call write_source()
    call read_state('finidat_interp_source: source.nc, finidat_interp_dest: result.nc')
    call read_state('finidat: result.nc')
  end subroutine

  !> Each cell has a landunit of each of two types, with one column each.
  subroutine describe(io, keys, lon, landunits, columns, ids, weight)
    type(landio_recorder), intent(inout) :: io
    character(*), intent(in) :: keys
    integer, intent(in) :: lon(:), landunits(2), columns(2)
    integer, allocatable, intent(out) :: ids(:)
    real(real64), allocatable, target, intent(out) :: weight(:)
    integer :: i, n
    call io%create(MPI_COMM_WORLD, landio_config_from_text('{'//keys//'}'), clock)
    ids = io%deal_cells(size(lon))
    n = size(ids)
    allocate (weight(2*n), source=1.0_real64/size(lon))
    call io%set_grid([10.0_real64], real(lon, real64), ids)
    call io%add_level(landio_landunit, [(i, i, i=1, n)], weight, type=[(landunits, i=1, n)])
    call io%add_level(landio_column, [(i, i=1, 2*n)], weight, type=[(columns, i=1, n)])
    call io%add_state('weight', landio_column, weight)
  end subroutine

  subroutine write_source()
    type(landio_recorder) :: io
    type(landio_axis) :: depth
    integer, allocatable :: ids(:)
    real(real64), allocatable, target :: weight(:)
    integer :: i, n
    call describe(io, 'caseid: source', [0, 120, 240], [soil, glacier], [1, 401], ids, weight)
    n = size(ids)
    depth = io%add_axis('depth', [0, 4])
    call io%start()
    call io%put('heat', landio_column, [(ids(i), -ids(i), i=1, n)])
    call io%put('mine', landio_gridcell, ids)
    call io%set_attribute('profile:per_layer', 'value')
    call io%put('profile', landio_gridcell, reshape([1.0*ids, ids + 8.0], [n, 2]), axes=[depth])
    call io%put_counts('cohort', landio_gridcell, ids - 1)
    call io%put_items('height', 'cohort', heights(ids))
    call io%write_restart('source.nc')
    call io%destroy()
  end subroutine

  function heights(ids)
    integer, intent(in) :: ids(:)
    integer, allocatable :: heights(:)
    integer :: i, k
    heights = [((10*ids(i) + k, k=2, ids(i)), i=1, size(ids))]
  end function

  subroutine read_state(keys)
    character(*), intent(in) :: keys
    integer, parameter :: nearest_cell(5) = [1, 2, 3, 3, 1]
    type(landio_recorder) :: io
    type(landio_axis) :: depth
    integer, allocatable :: ids(:), donors(:), counts(:), height(:)
    integer, allocatable, target :: heat(:), mine(:)
    real(real64), allocatable, target :: weight(:)
    real(real64), allocatable :: profile(:, :)
    logical :: found
    integer :: i, n
    call describe(io, keys, [10, 100, 200, 280, 350], [glacier, lake], [402, 5], ids, weight)
    n = size(ids)
    donors = nearest_cell(ids)
    allocate (heat(2*n), mine(n), counts(n), source=99)
    allocate (profile(3, n))
    depth = io%add_axis('depth', [1, 3, 9])
    call io%add_state('heat', landio_column, heat)
    call io%add_state('mine', landio_gridcell, mine)
    call io%set_attribute('mine:interpinic_flag', 'skip  ')
    call io%start()
    call expect(all(heat(1::2) == -donors), 'a glacier takes one of another class')
    call expect(all(heat(2::2) == 99), 'a lake finds none')
    call expect(all(mine == 99) .and. all(weight == 0.2_real64), 'state that is left alone')
    call io%get('profile', landio_gridcell, profile, found, axes=[depth], point_dim=2)
    call expect(found .and. all(profile == reshape([(donors(i) + [2, 6, 8], i=1, n)], [3, n])), &
                'other layers')
    call io%get_counts('cohort', landio_gridcell, counts, found)
    call expect(found .and. all(counts == donors - 1), 'the counts of the donors')
    allocate (height(sum(counts)))
    call io%get_items('height', 'cohort', height, found)
    call expect(found .and. all(height == heights(donors)), 'their items')
    call io%close()
    call io%destroy()
  end subroutine

end module
