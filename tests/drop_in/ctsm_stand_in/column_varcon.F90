!> It lies below the subgrid's modules, and writes to the restart.
module column_varcon
  implicit none
  integer, parameter :: icol_roof = 71, icol_sunwall = 72, icol_shadewall = 73, &
    icol_road_imperv = 74, icol_road_perv = 75

contains

  subroutine write_coltype_metadata(att_prefix, ncid)
    use ncdio_pio, only: file_desc_t, ncd_global, ncd_putatt
    character(*), intent(in) :: att_prefix
    type(file_desc_t), intent(inout) :: ncid
    call ncd_putatt(ncid, ncd_global, att_prefix//'urban_roof', icol_roof)
  end subroutine

end module
