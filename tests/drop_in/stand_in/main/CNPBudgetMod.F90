!> In ELM it does what WaterBudgetMod does.
module CNPBudgetMod
  use ncdio_pio, only: file_desc_t, ncd_io, ncd_defvar
  implicit none
end module
