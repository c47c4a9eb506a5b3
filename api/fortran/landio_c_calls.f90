!> The functions of landio.h and communicators.c. Each has an interface body of its own: with shared
!> abstract interfaces, the calls crash under gfortran 12.
module landio_c_calls
  use landio_c_types
  implicit none

  interface
    type(c_ptr) function c_version() bind(c, name='landio_version')
      import
    end function
    type(c_ptr) function c_error_message(error) bind(c, name='landio_error_message')
      import
      type(c_ptr), value :: error
    end function
    subroutine c_error_free(error) bind(c, name='landio_error_free')
      import
      type(c_ptr), value :: error
    end subroutine
    subroutine c_keep_mistake(io, message) bind(c, name='landio_keep_mistake')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: message(*)
    end subroutine
    integer(c_int) function c_resume_point(comm, config, found, clock, nstep, now, error) &
        bind(c, name='landio_fortran_resume_point')
      import
      integer(c_int), value :: comm
      type(c_config), intent(in) :: config
      integer(c_flag), intent(out) :: found
      type(c_clock), intent(inout) :: clock
      integer(c_int64_t), intent(inout) :: nstep
      type(landio_date), intent(inout) :: now
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_create(io, comm, config, clock, log, context, error) &
        bind(c, name='landio_fortran_create')
      import
      type(c_ptr), intent(out) :: io, error
      integer(c_int), value :: comm
      type(c_config), intent(in) :: config
      type(c_clock), intent(in) :: clock
      type(c_funptr), value :: log
      type(c_ptr), value :: context
    end function
    subroutine c_destroy(io) bind(c, name='landio_destroy')
      import
      type(c_ptr), value :: io
    end subroutine
    integer(c_int64_t) function c_deal_cells(io, land_cells, cells, capacity) &
        bind(c, name='landio_deal_cells')
      import
      type(c_ptr), value :: io
      integer(c_int64_t), value :: land_cells, capacity
      integer(c_int64_t), intent(inout) :: cells(*)
    end function
    integer(c_int) function c_read_domain(io, path, domain, error) &
        bind(c, name='landio_read_domain')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: domain, error
    end function
    subroutine c_domain_free(domain) bind(c, name='landio_domain_free')
      import
      type(c_ptr), value :: domain
    end subroutine
    subroutine c_set_grid(io, grid) bind(c, name='landio_set_grid')
      import
      type(c_ptr), value :: io
      type(c_grid), intent(in) :: grid
    end subroutine
    subroutine c_add_level(io, level, subgrid) bind(c, name='landio_add_level')
      import
      type(c_ptr), value :: io
      integer(c_int), value :: level
      type(c_subgrid), intent(in) :: subgrid
    end subroutine
    subroutine c_set_missing_value(io, value) bind(c, name='landio_set_missing_value')
      import
      type(c_ptr), value :: io
      real(c_double), value :: value
    end subroutine
    subroutine c_name_type(io, level, code, name) bind(c, name='landio_name_type')
      import
      type(c_ptr), value :: io
      integer(c_int), value :: level
      integer(c_int32_t), value :: code
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
    subroutine c_add_items(io, items, level, counts) bind(c, name='landio_add_items')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: items(*)
      integer(c_int), value :: level
      type(c_array), value :: counts
    end subroutine
    type(landio_axis) function c_add_axis(io, name, size) bind(c, name='landio_add_axis')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: size
    end function
    type(landio_axis) function c_add_axis_coordinates(io, name, values, options) &
        bind(c, name='landio_add_axis_coordinates')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      type(c_array), value :: values
      type(c_axis_options), intent(in) :: options
    end function
    subroutine c_add_field(io, name, level, values, options) bind(c, name='landio_add_field')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: level
      type(c_array), value :: values
      type(c_field_options), intent(in) :: options
    end subroutine
    subroutine c_add_constant(io, name, level, values, options) bind(c, name='landio_add_constant')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: level
      type(c_array), value :: values
      type(c_field_options), intent(in) :: options
    end subroutine
    subroutine c_add_state(io, name, level, values, options) bind(c, name='landio_add_state')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: level
      type(c_array), value :: values
      type(c_state_options), intent(in) :: options
    end subroutine
    subroutine c_set_attribute_text(io, name, text) bind(c, name='landio_set_attribute_text')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*), text(*)
    end subroutine
    subroutine c_set_attribute_int64(io, name, value) bind(c, name='landio_set_attribute_int64')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: value
    end subroutine
    subroutine c_set_attribute_double(io, name, value) bind(c, name='landio_set_attribute_double')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end subroutine
    integer(c_int) function c_start(io, error) bind(c, name='landio_start')
      import
      type(c_ptr), value :: io
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_open_restart(io, error) bind(c, name='landio_open_restart')
      import
      type(c_ptr), value :: io
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_restart_shape(io, name, lengths, capacity) &
        bind(c, name='landio_restart_shape')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), intent(inout) :: lengths(*)
      integer(c_int), value :: capacity
    end function
    type(c_ptr) function c_restart_attribute(io, name) bind(c, name='landio_restart_attribute')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int) function c_get(io, name, level, values, options, found, error) &
        bind(c, name='landio_get_with_options')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: level
      type(c_array), value :: values
      type(c_get_options), intent(in) :: options
      integer(c_flag), intent(out) :: found
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_get_counts(io, items, level, counts, found, error) &
        bind(c, name='landio_get_counts')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: items(*)
      integer(c_int), value :: level
      type(c_array), value :: counts
      integer(c_flag), intent(out) :: found
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_get_items(io, name, items, values, options, found, error) &
        bind(c, name='landio_get_items_with_options')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*), items(*)
      type(c_array), value :: values
      type(c_get_options), intent(in) :: options
      integer(c_flag), intent(out) :: found
      type(c_ptr), intent(out) :: error
    end function
    subroutine c_put(io, name, level, values, options) bind(c, name='landio_put')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: level
      type(c_array), value :: values
      type(c_put_options), intent(in) :: options
    end subroutine
    subroutine c_put_counts(io, items, level, counts) bind(c, name='landio_put_counts')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: items(*)
      integer(c_int), value :: level
      type(c_array), value :: counts
    end subroutine
    subroutine c_put_items(io, name, items, values, options) bind(c, name='landio_put_items')
      import
      type(c_ptr), value :: io
      character(kind=c_char), intent(in) :: name(*), items(*)
      type(c_array), value :: values
      type(c_put_options), intent(in) :: options
    end subroutine
    integer(c_int) function c_begin_restart(io, error) bind(c, name='landio_begin_restart')
      import
      type(c_ptr), value :: io
      type(c_ptr), intent(out) :: error
    end function
    integer(c_flag) function c_restart_due(io) bind(c, name='landio_restart_due')
      import
      type(c_ptr), value :: io
    end function
    integer(c_int) function c_step(io, n, error) bind(c, name='landio_step')
      import
      type(c_ptr), value :: io
      integer(c_int64_t), value :: n
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_write_restart(io, path, error) bind(c, name='landio_write_restart')
      import
      type(c_ptr), value :: io, path
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_flush(io, error) bind(c, name='landio_flush')
      import
      type(c_ptr), value :: io
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_close(io, error) bind(c, name='landio_close')
      import
      type(c_ptr), value :: io
      type(c_ptr), intent(out) :: error
    end function
    integer(c_int) function c_start_type_of(io) bind(c, name='landio_start_type_of')
      import
      type(c_ptr), value :: io
    end function
    integer(c_int64_t) function c_nstep(io) bind(c, name='landio_nstep')
      import
      type(c_ptr), value :: io
    end function
    type(landio_date) function c_now(io) bind(c, name='landio_now')
      import
      type(c_ptr), value :: io
    end function
    type(c_ptr) function c_files(io) bind(c, name='landio_files')
      import
      type(c_ptr), value :: io
    end function
    subroutine c_timers_of(io, timers) bind(c, name='landio_timers_of')
      import
      type(c_ptr), value :: io
      type(c_timers), intent(inout) :: timers
    end subroutine
    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function
  end interface

end module
