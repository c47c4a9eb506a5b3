!> CTSM uses this on its restart, and on the files of an interpolation.
module IssueFixedMetadataHandler
  use ncdio_pio, only: file_desc_t, ncd_global, ncd_putatt, ncd_getatt, check_att
  use ncdio_pio, only: ncd_inqnatts, ncd_inqattname
  implicit none

contains

  subroutine mark_fixed(ncid)
    type(file_desc_t), intent(inout) :: ncid
    call ncd_putatt(ncid, ncd_global, 'issue_fixed_1787', 1)
  end subroutine

  integer function fixed_mark(ncid) result(mark)
    type(file_desc_t), intent(inout) :: ncid
    logical :: found
    mark = 0
    call check_att(ncid, ncd_global, 'issue_fixed_1787', found)
    if (found) call ncd_getatt(ncid, ncd_global, 'issue_fixed_1787', mark)
  end function

end module
