!> Turns the place of a host's array, and its axes, into a landio_array.
module landio_views
  use landio_c_calls
  use landio_places, only: array_place
  implicit none
  private
  public :: view, view_if_associated

contains

  !> A mistake is kept by `io`, and gives an absent array.
  function view(io, name, place, axes, point_dim) result(array)
    type(c_ptr), intent(in) :: io
    character(*), intent(in) :: name
    type(array_place), intent(in) :: place
    type(landio_axis), intent(in), optional :: axes(:)
    integer, intent(in), optional :: point_dim
    type(c_array) :: array
    character(160) :: mistake

    array = c_array(data=place%first, type=type_for_c(place%type), &
                    stride=c_element_size(place%type), given=1_c_flag, writable=1_c_flag)
    if (.not. place%is_associated) then
      mistake = 'the pointer is not associated; a rank with no points passes an array of size 0'
    else if (place%lost_component) then
      mistake = &
        'the compiler mishandles a section such as a(:)%b; set p => a(:)%b and pass the pointer p'
    else
      call find_layers(array, place%extents(:place%rank), place%strides, axes, point_dim, mistake)
    end if
    if (mistake == '') return
    call c_keep_mistake(io, trim(name)//': '//trim(mistake)//c_null_char)
    array = c_array()
  end function

  !> For an option, which a null pointer leaves out.
  function view_if_associated(io, name, place) result(array)
    type(c_ptr), intent(in) :: io
    character(*), intent(in) :: name
    type(array_place), intent(in) :: place
    type(c_array) :: array
    array = c_array()
    if (place%is_associated) array = view(io, name, place)
  end function

  integer(c_int) function type_for_c(type)
    integer(c_int), intent(in) :: type
    logical :: minus_one
    minus_one = .false.
    if (type == c_logical8) minus_one = transfer(.true._c_bool, 0_c_int8_t) == -1
    if (type == c_logical32) minus_one = transfer(.true., 0_c_int32_t) == -1
    type_for_c = type + merge(c_minus_one_logical, 0_c_int, minus_one)
  end function

  subroutine find_layers(array, extents, strides, axes, point_dim, mistake)
    type(c_array), intent(inout) :: array
    integer(c_int64_t), intent(in) :: extents(:)
    integer(c_intptr_t), intent(in) :: strides(:)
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

end module
