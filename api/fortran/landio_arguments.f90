!> Turns Fortran's strings and optional arguments into those of landio.h, and back.
module landio_arguments
  use, intrinsic :: iso_fortran_env, only: error_unit
  use landio_c_calls
  use landio_places, only: borrowed
  use landio_values
  use landio_views, only: view_if_associated
  implicit none

  type :: kept_text
    character(:, kind=c_char), allocatable :: text
  end type

  !> Owns the strings and the number that one call's options point at. Declare it with `target`.
  type :: text_pool
    type(kept_text) :: texts(5)
    type(kept_text), allocatable :: names(:)
    type(c_ptr), allocatable :: name_list(:)
    real(c_double) :: number = 0
  end type

contains

  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, kind=c_char) :: c_text
    c_text = trim(text)//c_null_char
  end function

  !> `option` as C's bool, if it is present.
  subroutine set_flag(flag, option)
    integer(c_flag), intent(inout) :: flag
    logical, intent(in), optional :: option
    if (present(option)) flag = merge(1_c_flag, 0_c_flag, option)
  end subroutine

  !> A blank string counts as absent, as it does in a namelist.
  type(c_ptr) function kept(owner, text)
    type(kept_text), intent(inout), target :: owner
    character(*), intent(in), optional :: text
    kept = c_null_ptr
    if (.not. present(text)) return
    if (text == '') return
    owner%text = c_text(text)
    kept = c_loc(owner%text)
  end function

  subroutine copy_text(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [c_strlen(address)])
    allocate (character(size(letters)) :: text)
    text(:) = transfer(letters, text)
  end subroutine

  !> Like the language's own statements: sets `stat` and `errmsg`, or stops without `stat`.
  subroutine report(status, message, stat, errmsg)
    integer, intent(in) :: status
    character(*), intent(in) :: message
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(stat)) stat = status
    if (status == landio_ok) return
    if (present(errmsg)) errmsg = message
    if (present(stat)) return
    write (error_unit, '(2a)') 'landio: ', message
    flush (error_unit)
    error stop 1
  end subroutine

  !> Reports the outcome of a collective call, and frees its `error`.
  subroutine finish(status, error, stat, errmsg)
    integer(c_int), intent(in) :: status
    type(c_ptr), intent(in) :: error
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: message
    call copy_text(c_error_message(error), message)
    call c_error_free(error)
    call report(status, message, stat, errmsg)
  end subroutine

  function field_options(io, name, pool, units, long_name, standard_name, avgflag, default_on, &
      landunit_mask, column_scale, layers_present, absent_as_zero, on_grid, missing_value) &
      result(options)
    type(c_ptr), intent(in) :: io
    character(*), intent(in) :: name
    type(text_pool), intent(inout), target :: pool
    character(*), intent(in), optional :: units, long_name, standard_name, avgflag, landunit_mask
    logical, intent(in), optional :: default_on, absent_as_zero, on_grid
    real(c_double), pointer, intent(in), optional :: column_scale(:)
    integer(c_int32_t), pointer, intent(in), optional :: layers_present(:)
    real(c_double), intent(in), optional :: missing_value
    type(c_field_options) :: options

    options%struct_size = c_sizeof(options)
    options%units = kept(pool%texts(1), units)
    options%long_name = kept(pool%texts(2), long_name)
    options%standard_name = kept(pool%texts(3), standard_name)
    options%avgflag = kept(pool%texts(4), avgflag)
    options%landunit_mask = kept(pool%texts(5), landunit_mask)
    call set_flag(options%default_on, default_on)
    call set_flag(options%absent_as_zero, absent_as_zero)
    call set_flag(options%on_grid, on_grid)
    if (present(column_scale)) options%column_scale = &
      view_if_associated(io, 'column_scale of '//name, borrowed(column_scale))
    if (present(layers_present)) options%layers_present = &
      view_if_associated(io, 'layers_present of '//name, borrowed(layers_present))
    if (present(missing_value)) then
      pool%number = missing_value
      options%missing_value = c_loc(pool%number)
    end if
  end function

  function put_options(pool, units, long_name, shape_only, points_last) result(options)
    type(text_pool), intent(inout), target :: pool
    character(*), intent(in), optional :: units, long_name
    logical, intent(in), optional :: shape_only, points_last
    type(c_put_options) :: options
    options%struct_size = c_sizeof(options)
    call set_flag(options%shape_only, shape_only)
    call set_flag(options%points_last, points_last)
    options%units = kept(pool%texts(1), units)
    options%long_name = kept(pool%texts(2), long_name)
  end function

  function state_options(pool, units, long_name, optional, former_names) result(options)
    type(text_pool), intent(inout), target :: pool
    character(*), intent(in), optional :: units, long_name, former_names(:)
    logical, intent(in), optional :: optional
    type(c_state_options) :: options
    options%struct_size = c_sizeof(options)
    options%units = kept(pool%texts(1), units)
    options%long_name = kept(pool%texts(2), long_name)
    call set_flag(options%optional, optional)
    options%former_names = kept_list(pool, former_names)
  end function

  function get_options(pool, former_names) result(options)
    type(text_pool), intent(inout), target :: pool
    character(*), intent(in), optional :: former_names(:)
    type(c_get_options) :: options
    options%struct_size = c_sizeof(options)
    options%former_names = kept_list(pool, former_names)
  end function

  !> A list that ends with NULL, without the blank names.
  type(c_ptr) function kept_list(pool, names)
    type(text_pool), intent(inout), target :: pool
    character(*), intent(in), optional :: names(:)
    integer :: i, listed

    kept_list = c_null_ptr
    if (.not. present(names)) return
    allocate (pool%names(size(names)), pool%name_list(size(names) + 1))
    pool%name_list = c_null_ptr
    listed = 0
    do i = 1, size(names)
      if (names(i) == '') cycle
      listed = listed + 1
      pool%name_list(listed) = kept(pool%names(listed), names(i))
    end do
    kept_list = c_loc(pool%name_list)
  end function

end module
