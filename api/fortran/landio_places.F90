!> Finds where a host's array lies in memory.
!>
!> Compilers differ most in assumed ranks and in the descriptors that they pass to C. So there is a
!> procedure for each kind and rank, and strides are differences between the elements' addresses.
module landio_places
  use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
  use landio_c_types
  implicit none
  private
  public :: array_place, borrowed, passed

  integer, parameter :: max_rank = 3

  type :: array_place
    logical :: is_associated = .false.
    integer(c_int) :: type = 0
    type(c_ptr) :: first = c_null_ptr
    integer :: rank = 0
    integer(c_int64_t) :: extents(max_rank) = 0
    integer(c_intptr_t) :: strides(max_rank) = 0  !< In bytes.
    logical :: lost_component = .false.
  end type

  ! The generic functions. `borrowed` takes a pointer, which no compiler copies, and `passed` a
  ! dummy argument with `target`, whose place holds until its procedure returns.
#include "place_interfaces.inc"

contains

#include "place_procedures.inc"

  !> As if the elements were adjacent, and with no address yet.
  function place_of_shape(type, extents) result(place)
    integer(c_int), intent(in) :: type
    integer(int64), intent(in) :: extents(:)
    type(array_place) :: place
    integer :: dim
    place%is_associated = .true.
    place%type = type
    place%rank = size(extents)
    do dim = 1, place%rank
      ! gfortran gives some empty arrays a negative extent.
      place%extents(dim) = max(extents(dim), 0_int64)
      place%strides(dim) = c_element_size(type)*product(place%extents(:dim - 1))
    end do
  end function

  integer(c_intptr_t) function bytes_between(from, to)
    type(c_ptr), intent(in) :: from, to
    bytes_between = transfer(to, 0_c_intptr_t) - transfer(from, 0_c_intptr_t)
  end function

#ifdef __GFORTRAN__
  integer(int64) function bytes_in_each(values)
    type(*), intent(in) :: values(..)
    bytes_in_each = sizeof(values)/size(values, kind=int64)
  end function
#endif

end module
