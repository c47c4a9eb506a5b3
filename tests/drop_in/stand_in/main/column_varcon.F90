module column_varcon
  implicit none
  integer, parameter :: icol_roof = 71, icol_sunwall = 72, icol_shadewall = 73, &
    icol_road_imperv = 74, icol_road_perv = 75
end module
