!> Turns Fortran's strings, arrays and optional arguments into those of landio.h, and back.
module landio_arguments
  use landio_c_calls
  use landio_values
  implicit none

  type :: kept_text
    character(:, kind=c_char), allocatable :: text
  end type

  !> Owns the strings that one call's options point at. Declare it with `target`.
  type :: text_pool
    type(kept_text) :: texts(5)
    type(kept_text), allocatable :: names(:)
    type(c_ptr), allocatable :: name_list(:)
  end type

contains

  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, kind=c_char) :: c_text
    c_text = trim(text)//c_null_char
  end function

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
    if (.not. present(stat)) error stop 'landio: '//message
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

  !> Describes `values` where it lies. A mistake is kept by `io`, and gives an absent array.
  function view(io, name, values, type, axes, point_dim) result(array)
    type(c_ptr), intent(in) :: io
    character(*), intent(in) :: name
    type(*), intent(in), target, optional :: values(..)  ! A disassociated pointer is absent.
    integer(c_int), intent(in) :: type
    type(landio_axis), intent(in), optional :: axes(:)
    integer, intent(in), optional :: point_dim
    type(c_array) :: array
    type(c_array) :: found
    integer(c_ptrdiff_t) :: strides(15)
    integer(c_size_t) :: element_size
    character(160) :: mistake

    mistake = 'the pointer is not associated; a rank with no points passes an array of size 0'
    if (present(values)) then
      call c_locate(values, found%data, element_size, strides)
      found%type = type
      found%stride = c_element_size(type)
      ! gfortran gives some empty arrays a negative extent.
      call find_layers(found, max(shape(values, c_int64_t), 0_c_int64_t), strides, axes, &
                       point_dim, mistake)
      ! gfortran passes all of `a` for `a(:)%b`, and loses which component was meant.
      if (element_size /= c_element_size(type)) mistake = &
        'the compiler mishandles a section such as a(:)%b; set p => a(:)%b and pass the pointer p'
    end if
    if (mistake == '') then
      array = found
      array%given = .true.
      array%writable = .true.
    else
      call c_keep_mistake(io, c_text(trim(name)//': '//mistake))
    end if
  end function

  !> For an option, which a null pointer leaves out.
  type(c_array) function view_if_associated(io, name, values, type) result(array)
    type(c_ptr), intent(in) :: io
    character(*), intent(in) :: name
    type(*), intent(in), target, optional :: values(..)
    integer(c_int), intent(in) :: type
    if (present(values)) array = view(io, name, values, type)
  end function

  subroutine find_layers(array, extents, strides, axes, point_dim, mistake)
    type(c_array), intent(inout) :: array
    integer(c_int64_t), intent(in) :: extents(:)
    integer(c_ptrdiff_t), intent(in) :: strides(:)
    type(landio_axis), intent(in), optional :: axes(:)
    integer, intent(in), optional :: point_dim
    character(*), intent(out) :: mistake
    integer :: axis, dim, points_at

    mistake = ''
    axis = 0
    if (present(axes)) axis = size(axes)
    points_at = 1
    if (present(point_dim)) points_at = point_dim
    array%points = 1
    if (size(extents) == axis) then
      points_at = 0  ! Global state has no dimension of points.
    else if (size(extents) /= axis + 1) then
      write (mistake, '(a,i0,a,i0,a)') 'the array has ', size(extents), ' dimensions and ', axis, &
        ' axes; name in axes= the axis of each dimension but that of the points'
    else if (points_at < 1 .or. points_at > size(extents)) then
      write (mistake, '(a,i0,a,i0)') 'point_dim is ', points_at, '; it must be 1 to ', size(extents)
    end if
    if (axis > size(array%layers)) mistake = 'the array has too many axes; it may have up to two'
    if (mistake /= '') return

    ! Files list the slowest dimension first, and Fortran lists it last.
    do dim = size(extents), 1, -1
      if (dim == points_at) then
        array%points = extents(dim)
        array%stride = strides(dim)
        cycle
      end if
      if (extents(dim) /= axes(axis)%size .and. axes(axis)%size > 0) then
        write (mistake, '(a,i0,a,i0,a,i0,a)') 'dimension ', dim, ' has ', extents(dim), &
          ' positions, but its axis has ', axes(axis)%size, '; pass the section that matches'
      end if
      array%axes = array%axes + 1
      array%layers(array%axes) = c_layers(axes(axis), strides(dim))
      axis = axis - 1
    end do
  end subroutine

  function field_options(io, name, pool, units, long_name, standard_name, avgflag, default_on, &
      landunit_mask, column_scale, layers_present, absent_as_zero, on_grid) result(options)
    type(c_ptr), intent(in) :: io
    character(*), intent(in) :: name
    type(text_pool), intent(inout), target :: pool
    character(*), intent(in), optional :: units, long_name, standard_name, avgflag, landunit_mask
    logical, intent(in), optional :: default_on, absent_as_zero, on_grid
    real(c_double), pointer, intent(in), optional :: column_scale(:)
    integer(c_int32_t), pointer, intent(in), optional :: layers_present(:)
    type(c_field_options) :: options

    options%struct_size = c_sizeof(options)
    options%units = kept(pool%texts(1), units)
    options%long_name = kept(pool%texts(2), long_name)
    options%standard_name = kept(pool%texts(3), standard_name)
    options%avgflag = kept(pool%texts(4), avgflag)
    options%landunit_mask = kept(pool%texts(5), landunit_mask)
    if (present(default_on)) options%default_on = default_on
    if (present(absent_as_zero)) options%absent_as_zero = absent_as_zero
    if (present(on_grid)) options%on_grid = on_grid
    if (present(column_scale)) options%column_scale = &
      view_if_associated(io, 'column_scale of '//name, column_scale, c_float64)
    if (present(layers_present)) options%layers_present = &
      view_if_associated(io, 'layers_present of '//name, layers_present, c_int32)
  end function

  function put_options(pool, units, long_name, shape_only, points_last) result(options)
    type(text_pool), intent(inout), target :: pool
    character(*), intent(in), optional :: units, long_name
    logical, intent(in), optional :: shape_only, points_last
    type(c_put_options) :: options
    options%struct_size = c_sizeof(options)
    if (present(shape_only)) options%shape_only = shape_only
    if (present(points_last)) options%points_last = points_last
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
    if (present(optional)) options%optional = optional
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
