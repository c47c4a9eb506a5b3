!> The recorder, whose methods are those of landio.hpp, with options as optional arguments.
!> Collective methods, and no others, take `stat` and `errmsg`.
module landio_recorders
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use landio_mpi, only: MPI_Comm
  use landio_arguments
  use landio_configs
  use landio_places, only: borrowed, passed
  use landio_views, only: view, view_if_associated
  implicit none
  private
  public :: landio_recorder, landio_version

  ! C can point only at what is not polymorphic.
  type :: sink_box
    class(landio_log_sink), allocatable :: sink
  end type

  !> A handle: a copy names the same recorder, and only `destroy` frees it.
  type :: landio_recorder
    private
    type(c_ptr) :: handle = c_null_ptr
    type(sink_box), pointer :: log => null()
  contains
    private
    generic, public :: create => create_handle, create_f08
    generic, public :: set_grid => set_grid_domain
    generic, public :: add_axis => add_axis_size
    generic, public :: set_attribute => set_attribute_text
    procedure, public :: destroy, read_domain, name_type, start, restart_due, write_restart
    procedure, public :: open_restart, restart_shape, restart_attribute, begin_restart
    procedure, public :: set_missing_value
    procedure, public :: flush => flush_records, close => close_files
    procedure, public :: start_type, nstep, now, files, timers
    procedure :: create_handle, create_f08, set_grid_domain, add_axis_size, set_attribute_text
    ! The methods that are generic over kinds come from the *.f90.in files.
    include 'method_bindings.inc'
  end type

contains

  include 'method_procedures.inc'

  function landio_version() result(version)
    character(:), allocatable :: version
    call copy_text(c_version(), version)
  end function

  subroutine pass_on_message(context, severity, message) bind(c, name='landio_fortran_log')
    type(c_ptr), value :: context, message
    integer(c_int), value :: severity
    type(sink_box), pointer :: box
    character(:), allocatable :: text
    call c_f_pointer(context, box)
    call copy_text(message, text)
    call box%sink%log(severity, text)
  end subroutine

  subroutine create_handle(self, comm, config, clock, log, stat, errmsg)
    class(landio_recorder), intent(inout) :: self
    integer, intent(in) :: comm
    type(landio_config), intent(in), target :: config
    type(landio_clock), intent(in) :: clock
    class(landio_log_sink), intent(in), optional :: log
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_clock) :: struct
    type(c_funptr) :: callback
    type(c_ptr) :: context, error
    integer(c_int) :: status

    if (c_associated(self%handle)) then
      call report(landio_error_usage, 'the recorder exists; destroy it first', stat, errmsg)
      return
    end if
    callback = c_null_funptr
    context = c_null_ptr
    if (present(log)) then
      allocate (self%log)
      allocate (self%log%sink, source=log)
      callback = c_funloc(pass_on_message)
      context = c_loc(self%log)
    end if
    struct = c_clock(c_sizeof(struct), clock%calendar, clock%start, clock%dt, clock%reference)
    status = c_create(self%handle, comm, config_struct(config), struct, callback, context, error)
    if (status /= landio_ok) call self%destroy()
    call finish(status, error, stat, errmsg)
  end subroutine

  subroutine create_f08(self, comm, config, clock, log, stat, errmsg)
    class(landio_recorder), intent(inout) :: self
    type(MPI_Comm), intent(in) :: comm
    type(landio_config), intent(in) :: config
    type(landio_clock), intent(in) :: clock
    class(landio_log_sink), intent(in), optional :: log
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call self%create(comm%MPI_VAL, config, clock, log, stat, errmsg)
  end subroutine

  !> Collective. Closes if `close` was not called, logging any error, and frees the recorder.
  subroutine destroy(self)
    class(landio_recorder), intent(inout) :: self
    call c_destroy(self%handle)
    self%handle = c_null_ptr
    if (associated(self%log)) deallocate (self%log)
  end subroutine

  subroutine read_domain(self, path, domain, stat, errmsg)
    class(landio_recorder), intent(in) :: self
    character(*), intent(in) :: path
    type(landio_domain), intent(out) :: domain
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_domain), pointer :: struct
    real(real64), allocatable :: flat(:)
    type(c_ptr) :: address, error
    integer(c_int) :: status

    status = c_read_domain(self%handle, c_text(path), address, error)
    call finish(status, error, stat, errmsg)
    if (status /= landio_ok) return
    call c_f_pointer(address, struct)
    domain%unstructured_size = struct%unstructured_size
    domain%has_area = struct%has_area /= 0
    domain%has_frac = struct%has_frac /= 0
    call copy_reals(struct%lat, struct%lat_size, domain%lat)
    call copy_reals(struct%lon, struct%lon_size, domain%lon)
    call copy_reals(struct%area, merge(struct%cells, 0_int64, domain%has_area), domain%area)
    call copy_reals(struct%frac, struct%cells, domain%frac)
    call copy_reals(struct%cell_lat, struct%cells, domain%cell_lat)
    call copy_reals(struct%cell_lon, struct%cells, domain%cell_lon)
    call copy_ids(struct%ids, struct%cells, domain%ids)
    call copy_ids(struct%mesh_ids, struct%mesh_points, domain%mesh_ids)
    call copy_reals(struct%mesh_lat, struct%mesh_points, domain%mesh_lat)
    call copy_reals(struct%mesh_lon, struct%mesh_points, domain%mesh_lon)
    call copy_reals(struct%corner_lat, struct%corners*struct%mesh_points, flat)
    domain%corner_lat = reshape(flat, [struct%corners, struct%mesh_points])
    call copy_reals(struct%corner_lon, struct%corners*struct%mesh_points, flat)
    domain%corner_lon = reshape(flat, [struct%corners, struct%mesh_points])
    call c_domain_free(address)
  end subroutine

  subroutine copy_ids(address, length, ids)
    type(c_ptr), intent(in) :: address
    integer(int64), intent(in) :: length
    integer(int64), allocatable, intent(out) :: ids(:)
    integer(int64), pointer :: from_zero(:)
    allocate (ids(length))
    if (length == 0) return
    call c_f_pointer(address, from_zero, [length])
    ids(:) = from_zero + 1
  end subroutine

  subroutine copy_reals(address, length, values)
    type(c_ptr), intent(in) :: address
    integer(int64), intent(in) :: length
    real(real64), allocatable, intent(out) :: values(:)
    real(real64), pointer :: source(:)
    allocate (values(length))
    if (length == 0) return
    call c_f_pointer(address, source, [length])
    values(:) = source
  end subroutine

  subroutine set_grid_domain(self, domain)
    class(landio_recorder), intent(in) :: self
    type(landio_domain), intent(in), target :: domain
    real(real64), pointer :: area(:), landfrac(:)
    if (.not. allocated(domain%ids)) then
      call c_keep_mistake(self%handle, c_text('set_grid: the domain is empty; read it first'))
      return
    end if
    ! A null pointer, or an array that is not allocated, is an absent argument.
    area => null()
    if (domain%has_area) area => domain%area
    landfrac => null()
    if (domain%has_frac) landfrac => domain%frac
    call self%set_grid(domain%lat, domain%lon, domain%ids, area, domain%unstructured_size, &
                       mesh_ids=domain%mesh_ids, mesh_lat=domain%mesh_lat, &
                       mesh_lon=domain%mesh_lon, corner_lat=domain%corner_lat, &
                       corner_lon=domain%corner_lon, landfrac=landfrac)
  end subroutine

  subroutine name_type(self, level, code, name)
    class(landio_recorder), intent(in) :: self
    integer, intent(in) :: level, code
    character(*), intent(in) :: name
    call c_name_type(self%handle, level, code, c_text(name))
  end subroutine

  subroutine set_missing_value(self, value)
    class(landio_recorder), intent(in) :: self
    real(real64), intent(in) :: value
    call c_set_missing_value(self%handle, value)
  end subroutine

  type(landio_axis) function add_axis_size(self, name, size) result(axis)
    class(landio_recorder), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: size
    axis = c_add_axis(self%handle, c_text(name), int(size, int64))
  end function

  subroutine set_attribute_text(self, name, text)
    class(landio_recorder), intent(in) :: self
    character(*), intent(in) :: name, text
    call c_set_attribute_text(self%handle, c_text(name), c_text(text))
  end subroutine

  subroutine start(self, stat, errmsg)
    class(landio_recorder), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: error
    integer(c_int) :: status
    status = c_start(self%handle, error)
    call finish(status, error, stat, errmsg)
  end subroutine

  subroutine open_restart(self, stat, errmsg)
    class(landio_recorder), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: error
    integer(c_int) :: status
    status = c_open_restart(self%handle, error)
    call finish(status, error, stat, errmsg)
  end subroutine

  !> In Fortran's order. `lengths` stays unallocated if the name is not there.
  subroutine restart_shape(self, name, lengths)
    class(landio_recorder), intent(in) :: self
    character(*), intent(in) :: name
    integer(int64), allocatable, intent(out) :: lengths(:)
    integer(int64) :: none(1)
    integer :: rank
    none = 0
    rank = c_restart_shape(self%handle, c_text(name), none, 0)
    if (rank < 0) return
    allocate (lengths(rank))
    rank = c_restart_shape(self%handle, c_text(name), lengths, rank)
    lengths(:) = lengths(rank:1:-1)
  end subroutine

  !> `text` stays unallocated if the attribute is not there.
  subroutine restart_attribute(self, name, text)
    class(landio_recorder), intent(in) :: self
    character(*), intent(in) :: name
    character(:), allocatable, intent(out) :: text
    type(c_ptr) :: address
    address = c_restart_attribute(self%handle, c_text(name))
    if (c_associated(address)) call copy_text(address, text)
  end subroutine

  subroutine begin_restart(self, stat, errmsg)
    class(landio_recorder), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: error
    integer(c_int) :: status
    status = c_begin_restart(self%handle, error)
    call finish(status, error, stat, errmsg)
  end subroutine

  logical function restart_due(self)
    class(landio_recorder), intent(in) :: self
    restart_due = c_restart_due(self%handle) /= 0
  end function

  subroutine write_restart(self, path, stat, errmsg)
    class(landio_recorder), intent(in) :: self
    character(*), intent(in), optional :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:, kind=c_char), allocatable, target :: text
    type(c_ptr) :: address, error
    integer(c_int) :: status
    address = c_null_ptr
    if (present(path)) then
      text = c_text(path)
      address = c_loc(text)
    end if
    status = c_write_restart(self%handle, address, error)
    call finish(status, error, stat, errmsg)
  end subroutine

  subroutine flush_records(self, stat, errmsg)
    class(landio_recorder), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: error
    integer(c_int) :: status
    status = c_flush(self%handle, error)
    call finish(status, error, stat, errmsg)
  end subroutine

  subroutine close_files(self, stat, errmsg)
    class(landio_recorder), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: error
    integer(c_int) :: status
    status = c_close(self%handle, error)
    call finish(status, error, stat, errmsg)
  end subroutine

  integer function start_type(self)
    class(landio_recorder), intent(in) :: self
    start_type = c_start_type_of(self%handle)
  end function

  integer(int64) function nstep(self)
    class(landio_recorder), intent(in) :: self
    nstep = c_nstep(self%handle)
  end function

  type(landio_date) function now(self)
    class(landio_recorder), intent(in) :: self
    now = c_now(self%handle)
  end function

  !> Padded with blanks to the longest.
  function files(self) result(paths)
    class(landio_recorder), intent(in) :: self
    character(:), allocatable :: paths(:), path
    type(c_ptr), pointer :: list(:)
    type(c_ptr) :: address
    integer :: listed, longest, i

    address = c_files(self%handle)
    listed = 0
    longest = 0
    do
      call c_f_pointer(address, list, [listed + 1])
      if (.not. c_associated(list(listed + 1))) exit
      listed = listed + 1
      longest = max(longest, int(c_strlen(list(listed))))
    end do
    allocate (character(longest) :: paths(listed))
    do i = 1, listed
      call copy_text(list(i), path)
      paths(i) = path
    end do
  end function

  type(landio_timers) function timers(self)
    class(landio_recorder), intent(in) :: self
    type(c_timers) :: struct
    struct%struct_size = c_sizeof(struct)
    call c_timers_of(self%handle, struct)
    timers = landio_timers(struct%sample_seconds, struct%exchange_seconds, struct%write_seconds, &
                           struct%read_seconds, struct%verify_seconds, struct%compress_seconds, &
                           struct%bytes_written, struct%bytes_read, struct%wait_seconds)
  end function

end module
