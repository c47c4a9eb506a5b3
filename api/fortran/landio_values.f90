!> The constants and plain types of `use landio`. Set the types' components by name.
module landio_values
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  private :: c_int, c_int64_t, int64, real64

  integer, parameter :: landio_ok = 0, landio_error_usage = 1, landio_error_config = 2, &
    landio_error_io = 3, landio_error_bad_file = 4, landio_error_nonfinite = 5, &
    landio_error_internal = 6
  integer, parameter :: landio_gridcell = 0, landio_topounit = 1, landio_landunit = 2, &
    landio_column = 3, landio_pft = 4, landio_global = 5
  integer, parameter :: landio_noleap = 0, landio_gregorian = 1, landio_all_leap = 2, &
    landio_day360 = 3
  integer, parameter :: landio_startup = 0, landio_continue_run = 1, landio_branch = 2
  integer, parameter :: landio_severity_note = 0, landio_severity_warning = 1, &
    landio_severity_error = 2

  real(real64), parameter :: landio_missing = 1.0e36_real64
  integer, parameter :: landio_missing_int = -9999

  type, bind(c) :: landio_axis
    integer(c_int) :: id = -1
    integer(c_int64_t) :: size = 0
  end type

  type, bind(c) :: landio_date
    integer(c_int) :: year = 1, month = 1, day = 1, second = 0
  end type

  type :: landio_clock
    integer :: calendar = landio_noleap
    type(landio_date) :: start = landio_date()
    integer :: dt = 1800  !< Seconds.
    type(landio_date) :: reference = landio_date(0, 0, 0, 0)  !< All zero: `start`.
  end type

  type :: landio_domain
    integer(int64) :: unstructured_size = 0
    real(real64), allocatable :: lat(:), lon(:)
    integer(int64), allocatable :: ids(:)  !< From 1.
    real(real64), allocatable :: area(:), frac(:), cell_lat(:), cell_lon(:)
    logical :: has_area = .false.
    integer(int64), allocatable :: mesh_ids(:)  !< From 1.
    real(real64), allocatable :: mesh_lat(:), mesh_lon(:), corner_lat(:, :), corner_lon(:, :)
    logical :: has_frac = .false.
  end type

  type :: landio_timers
    real(real64) :: sample_seconds = 0, exchange_seconds = 0, write_seconds = 0, read_seconds = 0
    real(real64) :: verify_seconds = 0, compress_seconds = 0
    integer(int64) :: bytes_written = 0, bytes_read = 0
    real(real64) :: wait_seconds = 0
  end type

  !> Extend it to take over landio's messages. A recorder keeps a copy of the sink.
  type, abstract :: landio_log_sink
  contains
    procedure(log_message), deferred :: log
  end type

  abstract interface
    subroutine log_message(self, severity, message)
      import :: landio_log_sink
      class(landio_log_sink), intent(inout) :: self
      integer, intent(in) :: severity
      character(*), intent(in) :: message
    end subroutine
  end interface
  private :: log_message

end module
