!> What the Fortran checks share. Cells 1 to 4 lie on a 2 x 3 grid.
module fortran_fixture
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use mpi
  use landio
  implicit none

  type(landio_clock), parameter :: clock = landio_clock( &
    calendar=landio_day360, start=landio_date(1999, 2, 30, 82800), dt=3600, &
    reference=landio_date(1999, 1, 1))

  type, extends(landio_log_sink) :: counting_log
    integer, pointer :: warnings => null()
  contains
    procedure :: log => count_warning
  end type

contains

  subroutine count_warning(self, severity, message)
    class(counting_log), intent(inout) :: self
    integer, intent(in) :: severity
    character(*), intent(in) :: message
    if (.not. associated(self%warnings)) return
    if (severity /= landio_severity_warning) return
    if (index(message, 'hist_type1d_pertape') == 0) return
    self%warnings = self%warnings + 1
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop 'FAILED: '//what
  end subroutine

  integer function my_rank()
    integer :: ierror
    call MPI_Comm_rank(MPI_COMM_WORLD, my_rank, ierror)
  end function

  subroutine open_small(io, yaml, ids, log)
    type(landio_recorder), intent(inout) :: io
    character(*), intent(in) :: yaml
    integer, allocatable, intent(out) :: ids(:)
    type(counting_log), intent(in) :: log
    call io%create(MPI_COMM_WORLD, landio_config_from_text(yaml), clock, log)
    ids = io%deal_cells(4)
    call io%set_grid([0.0_real64, 1.0_real64], [0.0_real64, 1.0_real64, 2.0_real64], ids)
  end subroutine

end module
