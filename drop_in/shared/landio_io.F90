@with_pio_macro@

!> The recorder's handle, and the attributes that the model gives its restart. It lies below the
!> model's subgrid, whose own modules give some.
module landio_io
  use landio
  use ncdio_pio, only: file_desc_t, ncd_global
#if @interpolates_itself@
  use ncdio_pio, only: pio_putatt => ncd_putatt
#endif
  implicit none
  private
  public :: file_desc_t, ncd_global, ncd_putatt

  type(landio_recorder), public :: io
  !> From the model's writing of its cold start until it reads the interpolated file.
  logical, public :: is_interpolating = .false.

  interface ncd_putatt
    module procedure put_text, put_integer
  end interface

contains

  subroutine put_text(ncid, varid, attrib, value)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid
    character(*), intent(in) :: attrib, value
    WITH_PIO(pio_putatt(ncid, varid, attrib, value))
    ! The wall clock differs among ranks, and would make equal restarts differ.
    if (attrib /= 'history') call io%set_attribute(attrib, value)
  end subroutine

  subroutine put_integer(ncid, varid, attrib, value)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid, value
    character(*), intent(in) :: attrib
    WITH_PIO(pio_putatt(ncid, varid, attrib, value))
    call io%set_attribute(attrib, value)
  end subroutine

end module
