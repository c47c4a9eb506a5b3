!> CTSM's interpolation keeps its files with PIO. This one only tells that it was called.
module ncdio_pio
  implicit none
  integer, parameter :: ncd_global = -1, ncd_int = 4, ncd_log = -4, ncd_double = 6

  type :: file_desc_t
  end type

  type :: var_desc_t
  end type

contains

  subroutine tell(what)
    use spmdMod, only: masterproc
    character(*), intent(in) :: what
    if (masterproc) print '(2a)', 'PIO: ', trim(what)
  end subroutine

  subroutine ncd_pio_createfile(file, fname)
    class(file_desc_t), intent(inout) :: file
    character(*), intent(in) :: fname
    call tell('create '//fname)
  end subroutine

  subroutine ncd_enddef(ncid)
    class(file_desc_t), intent(inout) :: ncid
    call tell('enddef')
  end subroutine

  subroutine ncd_pio_closefile(file)
    class(file_desc_t), intent(inout) :: file
    call tell('close')
  end subroutine

  subroutine ncd_defdim(ncid, attrib, value, dimid)
    class(file_desc_t), intent(in) :: ncid
    character(*), intent(in) :: attrib
    integer, intent(in) :: value
    integer, intent(out) :: dimid
    dimid = value
    call tell('dimension '//attrib)
  end subroutine

  subroutine ncd_putatt(ncid, varid, attrib, value)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid
    character(*), intent(in) :: attrib
    class(*), intent(in) :: value
    call tell('attribute '//attrib)
  end subroutine

  subroutine check_att(ncid, varid, attrib, att_found)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid
    character(*), intent(in) :: attrib
    logical, intent(out) :: att_found
    att_found = .true.
  end subroutine

  subroutine ncd_getatt(ncid, varid, attrib, value)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid
    character(*), intent(in) :: attrib
    integer, intent(out) :: value
    value = 1
    call tell('read '//attrib)
  end subroutine

  subroutine ncd_inqnatts()
  end subroutine

  subroutine ncd_inqattname()
  end subroutine

end module
