!> Has no procedures, so a call that elm-setup fails to redirect does not compile.
module ncdio_pio
  implicit none
  integer, parameter :: ncd_global = -1, ncd_int = 4, ncd_log = -4, ncd_double = 6

  type :: file_desc_t
  end type

  type :: var_desc_t
  end type
end module
