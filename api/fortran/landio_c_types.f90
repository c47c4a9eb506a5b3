!> The structs of landio.h, member for member.
module landio_c_types
  use, intrinsic :: iso_c_binding
  use landio_values, only: landio_axis, landio_date
  implicit none

  ! C's bool. Some compilers' .true. is -1 even in a logical(c_bool), which C may misread.
  integer, parameter :: c_flag = c_int8_t

  integer(c_int), parameter :: c_float64 = 0, c_float32 = 1, c_int32 = 2, c_int64 = 3, &
    c_logical8 = 4, c_logical32 = 5
  integer, parameter :: c_element_size(0:5) = [8, 4, 4, 8, 1, 4]
  ! Added to a logical's type if .true. is -1, since such a compiler's .neqv. goes wrong on a 1.
  integer(c_int), parameter :: c_minus_one_logical = 256

  type, bind(c) :: c_layers
    type(landio_axis) :: axis = landio_axis()
    integer(c_intptr_t) :: stride = 0
  end type

  type, bind(c) :: c_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: points = 0
    integer(c_intptr_t) :: stride = 0
    integer(c_int) :: type = 0
    integer(c_flag) :: given = 0, writable = 0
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
    integer(c_flag) :: default_on = 1, absent_as_zero = 0
    type(c_ptr) :: landunit_mask = c_null_ptr
    type(c_array) :: column_scale, layers_present
    integer(c_flag) :: on_grid = 0
    type(c_ptr) :: missing_value = c_null_ptr
  end type

  type, bind(c) :: c_state_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: units = c_null_ptr, long_name = c_null_ptr
    integer(c_flag) :: optional = 0
    type(c_ptr) :: former_names = c_null_ptr
  end type

  type, bind(c) :: c_get_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: former_names = c_null_ptr
  end type

  type, bind(c) :: c_put_options
    integer(c_size_t) :: struct_size = 0
    type(c_ptr) :: units = c_null_ptr, long_name = c_null_ptr
    integer(c_flag) :: shape_only = 0, points_last = 0
  end type

  type, bind(c) :: c_timers
    integer(c_size_t) :: struct_size = 0
    real(c_double) :: sample_seconds = 0, exchange_seconds = 0, write_seconds = 0, &
      read_seconds = 0, verify_seconds = 0, compress_seconds = 0
    integer(c_int64_t) :: bytes_written = 0, bytes_read = 0
    real(c_double) :: wait_seconds = 0
  end type

  type, bind(c) :: c_domain
    integer(c_int64_t) :: unstructured_size, lat_size, lon_size
    type(c_ptr) :: lat, lon
    integer(c_int64_t) :: cells
    type(c_ptr) :: ids, area, frac, cell_lat, cell_lon
    integer(c_flag) :: has_area
    integer(c_int64_t) :: mesh_points, corners
    type(c_ptr) :: mesh_ids, mesh_lat, mesh_lon, corner_lat, corner_lon
    integer(c_flag) :: has_frac
  end type

end module
