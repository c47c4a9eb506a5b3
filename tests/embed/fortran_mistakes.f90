!> Mistakes that one rank makes must reach all ranks as `stat` and `errmsg`.
module fortran_mistakes
  use fortran_fixture
  implicit none
  private
  public :: make_mistakes, create_without_mpi, fail_without_stat

  type :: pair
    real(real64) :: first = 1, second = 2
  end type

contains

  subroutine make_mistakes()
    call expect_kept(1, 'T: the array has 2 dimensions and 0 axes')
    call expect_kept(2, 'T: dimension 2 has 2 positions, but its axis has 3')
    call expect_kept(3, 'T: point_dim is 3')
    call expect_kept(4, 'T: the pointer is not associated')
    call expect_kept(5, 'bounds of axis')
    call expect_kept(6, 'T: 17 is not a level')
    call expect_kept(7, 'the domain is empty')
    call expect_kept(8, 'never_added')
    call pass_a_component()
    call fail_in_collective_calls()
  end subroutine

  subroutine expect_kept(mistake, phrase)
    integer, intent(in) :: mistake
    character(*), intent(in) :: phrase
    type(landio_recorder) :: io
    type(landio_axis) :: three
    type(landio_domain) :: unread
    integer, allocatable :: ids(:)
    real(real64), allocatable, target :: x(:, :)
    real(real64), pointer :: nowhere(:)
    character(500) :: message
    integer :: stat

    call open_small(io, '', ids, counting_log())
    three = io%add_axis('three', 3)
    allocate (x(size(ids), 2))
    nullify (nowhere)
    select case (merge(mistake, 0, my_rank() == 1))
    case (1); call io%add_field('T', landio_gridcell, x)
    case (2); call io%add_field('T', landio_gridcell, x, axes=[three])
    case (3); call io%add_state('T', landio_gridcell, x, axes=[three], point_dim=3)
    case (4); call io%add_field('T', landio_gridcell, nowhere)
    case (5); three = io%add_axis('deep', [1, 2], bounds=[0, 1])
    case (6); call io%add_field('T', 17, x(:, 1))
    case (7); call io%set_grid(unread)
    case (8); call io%add_field('never_added', landio_gridcell, x, axes=[landio_axis()])
    end select
    message = ''
    call io%start(stat, message)
    call expect(stat == landio_error_usage .and. index(message, phrase) > 0, phrase//' / '//message)
    call io%destroy()
  end subroutine

  !> A compiler passes either the right component, or something that landio refuses.
  subroutine pass_a_component()
    type(landio_recorder) :: io
    type(pair), allocatable, target :: pairs(:)
    integer, allocatable :: ids(:)
    character(500) :: message
    integer :: stat

    call open_small(io, '{caseid: component, hist_nhtfrq: 1}', ids, counting_log())
    allocate (pairs(size(ids)))
    call io%add_field('SECOND', landio_gridcell, pairs%second)
    call io%start(stat, message)
    if (stat == landio_ok) then
      call io%step(1)
    else
      call expect(index(message, 'p => a(:)%b') > 0, message)
    end if
    call io%destroy()
  end subroutine

  subroutine fail_in_collective_calls()
    type(landio_recorder) :: io
    integer, allocatable :: ids(:)
    real(real64) :: x(1, 1)
    character(500) :: message
    character(8) :: short
    logical :: found
    integer :: stat

    call io%step(1, stat, short)
    call expect(stat == landio_error_usage .and. short == 'there is', 'a step before create')
    call io%create(MPI_COMM_WORLD, landio_config_from_text('a: ['), clock, counting_log(), stat)
    call expect(stat == landio_error_config, 'bad YAML')
    call open_small(io, '', ids, counting_log())
    call io%create(MPI_COMM_WORLD, landio_config(), clock, stat=stat)
    call expect(stat == landio_error_usage, 'a second create')

    message = 'untouched'
    call io%start(stat, message)
    call expect(stat == landio_ok .and. message == 'untouched', 'errmsg after success')
    x = 0
    if (my_rank() == 1) then
      call io%get('X', landio_global, x, found, stat=stat, errmsg=message)
    else
      call io%get('X', landio_global, x(1, 1), found, stat=stat, errmsg=message)
    end if
    call expect(stat == landio_error_usage .and. index(message, 'X: the array') == 1, message)
    call io%destroy()
    call io%destroy()
  end subroutine

  subroutine create_without_mpi()
    type(landio_recorder) :: io
    character(500) :: message
    integer :: stat
    call io%create(MPI_COMM_WORLD, landio_config(), clock, stat=stat, errmsg=message)
    call expect(stat == landio_error_usage .and. index(message, 'MPI_Init') > 0, message)
  end subroutine

  subroutine fail_without_stat()
    type(landio_recorder) :: io
    call io%create(MPI_COMM_WORLD, landio_config_from_file('absent.yaml'), clock)
  end subroutine

end module
