!> One type has the components of all five levels.
module subgrid_points
  implicit none
  type :: points
    integer, pointer, dimension(:) :: gridcell, topounit, landunit, column, itype, snl
    double precision, pointer, dimension(:) :: latdeg, londeg, wtgcell, wttopounit, wtlunit, &
      wtcol, canyon_hwr
    double precision, pointer, dimension(:, :) :: z, dz, z_lake, dz_lake
    logical, pointer, dimension(:) :: active, lakpoi, urbpoi, ifspecial, glcmecpoi
#ifdef CTSM
    integer, pointer, dimension(:) :: nbedrock, cold, colu, hillslope_ndx
    double precision, pointer, dimension(:) :: hill_distance, hill_width, hill_area, hill_elev, &
      hill_slope, hill_aspect
#endif
  end type
end module

module GridcellType
  use subgrid_points
  implicit none
  type(points), target :: grc_pp
end module

module TopounitType
  use subgrid_points
  implicit none
  type(points), target :: top_pp
end module

module LandunitType
  use subgrid_points
  implicit none
  type(points), target :: lun_pp
end module

module ColumnType
  use subgrid_points
  implicit none
  type(points), target :: col_pp
end module

module VegetationType
  use subgrid_points
  implicit none
  type(points), target :: veg_pp
end module

module domainMod
  implicit none
  type :: domain_type
    logical :: isgrid2d = .true.
    integer :: ns = 6
    double precision, pointer, dimension(:) :: area, topo, frac
    integer, pointer, dimension(:) :: mask, pftm, num_tunits_per_grd
  end type
  type(domain_type) :: ldomain
  double precision :: lon1d(3) = [0, 120, 240], lat1d(2) = [-45, 45]
end module
