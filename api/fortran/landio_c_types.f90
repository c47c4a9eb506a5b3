!> The structs of landio.h, member for member.
module landio_c_types
  use, intrinsic :: iso_c_binding
  use landio_values, only: landio_axis, landio_date
  implicit none

  integer(c_int), parameter :: c_float64 = 0, c_float32 = 1, c_int32 = 2, c_int64 = 3, &
    c_logical8 = 4, c_logical32 = 5
  integer, parameter :: c_element_size(0:5) = [8, 4, 4, 8, 1, 4]

  type, bind(c) :: c_layers
    type(landio_axis) :: axis = landio_axis()
    integer(c_ptrdiff_t) :: stride = 0
  end type

  type, bind(c) :: c_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: points = 0
    integer(c_ptrdiff_t) :: stride = 0
    integer(c_int) :: type = 0
    logical(c_bool) :: given = .false., writable = .false.
    integer(c_int) :: axes = 0
    type(c_layers) :: layers(6) = c_layers()
  end type

  type, bind(c) :: c_clock
    integer(c_size_t) :: struct_size = 0
    integer(c_int) :: calendar = 0
    type(landio_date) :: start = landio_date()
    integer(c_int64_t) :: dt = 0
    type(landio_date) :: reference = landio_date()
  end type

  type, bind(c) :: c_config
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: path = c_null_ptr, yaml = c_null_ptr, group = c_null_ptr, defaults = c_null_ptr
  end type

  type, bind(c) :: c_grid
    integer(c_size_t) :: struct_size = 0
    type(c_array) :: lat, lon, ids, area
    integer(c_int64_t) :: unstructured_size = 0, first_index = 1
    type(c_array) :: cell_lat, cell_lon
    type(c_array) :: mesh_ids, mesh_lat, mesh_lon, corner_lat, corner_lon
    type(c_array) :: landfrac
  end type

  type, bind(c) :: c_subgrid
    integer(c_size_t) :: struct_size = 0
    type(c_array) :: parent, weight, type, active, weight_in_cell
    integer(c_int64_t) :: first_index = 1
    type(c_array) :: changing_type
  end type

  type, bind(c) :: c_axis_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: units = c_null_ptr, long_name = c_null_ptr, positive = c_null_ptr
    type(c_array) :: bounds
  end type

  type, bind(c) :: c_field_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: units = c_null_ptr, long_name = c_null_ptr, standard_name = c_null_ptr, &
      avgflag = c_null_ptr
    logical(c_bool) :: default_on = .true., absent_as_zero = .false.
    type(c_ptr) :: landunit_mask = c_null_ptr
    type(c_array) :: column_scale, layers_present
    logical(c_bool) :: on_grid = .false.
  end type

  type, bind(c) :: c_state_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: units = c_null_ptr, long_name = c_null_ptr
    logical(c_bool) :: optional = .false.
    type(c_ptr) :: former_names = c_null_ptr
  end type

  type, bind(c) :: c_get_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: former_names = c_null_ptr
  end type

  type, bind(c) :: c_put_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: units = c_null_ptr, long_name = c_null_ptr
    logical(c_bool) :: shape_only = .false., points_last = .false.
  end type

  type, bind(c) :: c_timers
    integer(c_size_t) :: struct_size = 0
    real(c_double) :: sample_seconds = 0, exchange_seconds = 0, write_seconds = 0, &
      read_seconds = 0, verify_seconds = 0, compress_seconds = 0
    integer(c_int64_t) :: bytes_written = 0, bytes_read = 0
  end type

  type, bind(c) :: c_domain
    integer(c_int64_t) :: unstructured_size, lat_size, lon_size
    type(c_ptr) :: lat, lon
    integer(c_int64_t) :: cells
    type(c_ptr) :: ids, area, frac, cell_lat, cell_lon
    logical(c_bool) :: has_area
    integer(c_int64_t) :: mesh_points, corners
    type(c_ptr) :: mesh_ids, mesh_lat, mesh_lon, corner_lat, corner_lon
    logical(c_bool) :: has_frac
  end type

end module
