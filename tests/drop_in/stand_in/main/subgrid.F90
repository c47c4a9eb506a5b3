!> Soil with three pfts, a lake and a town in every cell. stand_in.py has the same tables.
module subgrid
  use decompMod
  use domainMod
  use elm_varcon, only: zsoi, zlak, ispval
  use subgrid_points, only: points
  use GridcellType, only: grc_pp
  use TopounitType, only: top_pp
  use LandunitType, only: lun_pp
  use ColumnType, only: col_pp
  use VegetationType, only: veg_pp
  implicit none
  type(bounds_type) :: bounds
  integer, allocatable :: cell_ids(:)

contains

  subroutine make(level, first, per_cell, parents, parents_per_cell, parent)
    type(points), intent(out) :: level
    integer, intent(in) :: first, per_cell, parents(:), parents_per_cell
    integer, pointer, intent(out) :: parent(:)
    integer :: last, g
    last = first + per_cell*size(cell_ids) - 1
    allocate (parent(first:last), level%itype(first:last), level%snl(first:last), &
              level%landunit(first:last), source=0)
    allocate (level%wtgcell(first:last), level%wttopounit(first:last), level%wtlunit(first:last), &
              level%wtcol(first:last), level%canyon_hwr(first:last), source=1.0d0)
    allocate (level%active(first:last), level%lakpoi(first:last), level%urbpoi(first:last), &
              level%ifspecial(first:last), level%glcmecpoi(first:last), source=.true.)
    parent = [(parents + (g - 1)*parents_per_cell, g=bounds%begg, bounds%endg)]
  end subroutine

  subroutine make_subgrid()
    integer, pointer :: parent(:)
    integer :: i, n
    call get_proc_bounds(bounds)
    cell_ids = ldecomp%gdc2glo(bounds%begg:bounds%endg)
    n = size(cell_ids)
    associate (g0 => bounds%begg, g1 => bounds%endg, c0 => bounds%begc, c1 => bounds%endc)
      allocate (ldomain%area(g0:g1), ldomain%topo(g0:g1), ldomain%frac(g0:g1), &
                grc_pp%latdeg(g0:g1), grc_pp%londeg(g0:g1), source=0.5d0)
      allocate (ldomain%mask(g0:g1), ldomain%pftm(g0:g1), source=1)
      grc_pp%latdeg = lat1d((cell_ids - 1)/3 + 1)
      grc_pp%londeg = lon1d(mod(cell_ids - 1, 3) + 1)

      call make(top_pp, bounds%begt, 1, [1], 1, parent)
      top_pp%gridcell => parent
      call make(lun_pp, bounds%begl, landunits_in_cell, [1, 1, 1], 1, parent)
      lun_pp%topounit => parent
      lun_pp%itype = [([1, 5, 7], i=1, n)]
      lun_pp%wttopounit = [(merge([0.5d0, 0.2d0, 0.3d0], [0.7d0, 0.0d0, 0.3d0], &
                                  mod(cell_ids(i), 2) == 1), i=1, n)]
      lun_pp%wtgcell = lun_pp%wttopounit
      lun_pp%active = lun_pp%wtgcell > 0
      lun_pp%lakpoi = lun_pp%itype == 5
      lun_pp%urbpoi = lun_pp%itype == 7
      lun_pp%ifspecial = lun_pp%itype /= 1
      lun_pp%glcmecpoi = .false.
      lun_pp%canyon_hwr = 0.7d0

      call make(col_pp, c0, columns_in_cell, [1, 2, 3, 3, 3, 3, 3], landunits_in_cell, parent)
      col_pp%landunit = parent
      col_pp%itype = [([1, 5, 71, 72, 73, 74, 75], i=1, n)]
      col_pp%wtlunit = [([1.0d0, 1.0d0, 0.4d0, 0.2d0, 0.2d0, 0.1d0, 0.1d0], i=1, n)]
      col_pp%wtgcell = col_pp%wtlunit*lun_pp%wtgcell(col_pp%landunit)
      col_pp%active = col_pp%wtgcell > 0
      allocate (col_pp%z(c0:c1, -2:4), col_pp%z_lake(c0:c1, 2), source=0.0d0)
      col_pp%z(:, 1:) = spread(zsoi, 1, c1 - c0 + 1)
      col_pp%z_lake = spread(zlak, 1, c1 - c0 + 1)
      col_pp%dz => col_pp%z
      col_pp%dz_lake => col_pp%z_lake
#ifdef CTSM
      lun_pp%gridcell => lun_pp%topounit
      allocate (grc_pp%nbedrock(g0:g1), col_pp%nbedrock(c0:c1), col_pp%colu(c0:c1), source=ispval)
      allocate (col_pp%cold(c0:c1), source=[(merge(i + 1, ispval, col_pp%itype(i) == 1), i=c0, c1)])
      grc_pp%nbedrock = 3
      col_pp%nbedrock = col_pp%itype
      col_pp%hillslope_ndx => col_pp%itype
      col_pp%hill_distance => col_pp%wtlunit
      col_pp%hill_width => col_pp%wtlunit
      col_pp%hill_area => col_pp%wtlunit
      col_pp%hill_elev => col_pp%wtlunit
      col_pp%hill_slope => col_pp%wtlunit
      col_pp%hill_aspect => col_pp%wtlunit
#endif
    end associate

    call make(veg_pp, bounds%begp, pfts_in_cell, [1, 1, 1, 2, 3, 4, 5, 6, 7], columns_in_cell, &
              parent)
    veg_pp%column => parent
    veg_pp%landunit = col_pp%landunit(veg_pp%column)
    veg_pp%itype = [([0, 1, 2, 0, 0, 0, 0, 0, 0], i=1, n)]
    call change_land_use(0)
  end subroutine

  !> Grass appears at step 3.
  subroutine change_land_use(step)
    integer, intent(in) :: step
    veg_pp%wtcol(bounds%begp::pfts_in_cell) = 0.3d0
    veg_pp%wtcol(bounds%begp + 1::pfts_in_cell) = merge(0.7d0, 0.6d0, step < 3)
    veg_pp%wtcol(bounds%begp + 2::pfts_in_cell) = merge(0.0d0, 0.1d0, step < 3)
    veg_pp%wtgcell = veg_pp%wtcol*col_pp%wtgcell(veg_pp%column)
    veg_pp%active = veg_pp%wtgcell > 0
  end subroutine

  !> A value for each of this rank's points, on a level that has `per_cell` in a cell.
  function sample(per_cell, layer, step)
    integer, intent(in) :: per_cell, layer, step
    double precision :: sample(per_cell*size(cell_ids))
    integer :: i, slot
    ! A table, since a compiler may turn a division at run time into a multiplication.
    double precision, parameter :: sevenths(0:22) = [(i/7.0d0, i=0, 22)]
    sample = [((sevenths(mod(37*cell_ids(i) + 11*slot + 5*layer + 3*step + 23, 23)), &
                slot=1, per_cell), i=1, size(cell_ids))]
  end function

end module
