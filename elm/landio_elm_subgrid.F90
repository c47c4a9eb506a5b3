!> ELM's grid and subgrid in landio's terms.
module landio_elm_subgrid
  use landio
  use decompMod, only: bounds_type, get_proc_bounds, get_proc_global, ldecomp
  use domainMod, only: ldomain, lon1d, lat1d
  use elm_varcon, only: nameg, namet, namel, namec, namep, nameCohort
  use elm_varctl, only: use_fates
  use GridcellType, only: grc_pp
  use TopounitType, only: top_pp
  use LandunitType, only: lun_pp
  use ColumnType, only: col_pp
  use VegetationType, only: veg_pp
  implicit none
  private
  public :: find_bounds, describe_subgrid, level_named, levels_of_length, level_of_array, landunits_of

  type(bounds_type), public, protected :: bounds
  !> How many of each level's points are this rank's own. Ghost points may follow them.
  integer, public, protected :: points_on(landio_gridcell:landio_pft) = 0

contains

  subroutine find_bounds()
    call get_proc_bounds(bounds)
    points_on = [bounds%endg, bounds%endt, bounds%endl, bounds%endc, bounds%endp] - &
                [bounds%begg, bounds%begt, bounds%begl, bounds%begc, bounds%begp] + 1
  end subroutine

  subroutine describe_subgrid(io)
    type(landio_recorder), intent(in) :: io
    integer :: cells, slots

    call find_bounds()
    associate (g0 => bounds%begg, g1 => bounds%endg, t0 => bounds%begt, t1 => bounds%endt, &
               l0 => bounds%begl, l1 => bounds%endl, c0 => bounds%begc, c1 => bounds%endc, &
               p0 => bounds%begp, p1 => bounds%endp)
      if (ldomain%isgrid2d) then
        call io%set_grid(lat1d, lon1d, ldecomp%gdc2glo(g0:g1), ldomain%area(g0:g1), &
                         cell_lat=grc_pp%latdeg(g0:g1), cell_lon=grc_pp%londeg(g0:g1), &
                         landfrac=ldomain%frac(g0:g1))
      else
        call io%set_grid(grc_pp%latdeg(g0:g1), grc_pp%londeg(g0:g1), ldecomp%gdc2glo(g0:g1), &
                         ldomain%area(g0:g1), unstructured_size=ldomain%ns, &
                         landfrac=ldomain%frac(g0:g1))
      end if
      call io%add_level(landio_topounit, top_pp%gridcell(t0:t1), top_pp%wtgcell(t0:t1), &
                        active=top_pp%active(t0:t1), first_index=g0)
      call io%add_level(landio_landunit, lun_pp%topounit(l0:l1), lun_pp%wttopounit(l0:l1), &
                        lun_pp%itype(l0:l1), lun_pp%active(l0:l1), lun_pp%wtgcell(l0:l1), t0)
      call io%add_level(landio_column, col_pp%landunit(c0:c1), col_pp%wtlunit(c0:c1), &
                        col_pp%itype(c0:c1), col_pp%active(c0:c1), col_pp%wtgcell(c0:c1), l0)
      call io%add_level(landio_pft, veg_pp%column(p0:p1), veg_pp%wtcol(p0:p1), &
                        veg_pp%itype(p0:p1), veg_pp%active(p0:p1), veg_pp%wtgcell(p0:p1), c0)
    end associate
    if (.not. use_fates) return
    call get_proc_global(ng=cells, nCohorts=slots)
    call io%add_items(nameCohort, landio_gridcell, &
                      spread(slots/cells, 1, points_on(landio_gridcell)))
  end subroutine

  !> landio_global for any other dimension.
  integer function level_named(dimension) result(level)
    character(*), intent(in) :: dimension
    character(16), parameter :: names(landio_gridcell:landio_pft) = &
      [character(16) :: nameg, namet, namel, namec, namep]
    do level = landio_gridcell, landio_pft
      if (names(level) == dimension) return
    end do
    level = landio_global
  end function

  !> The levels whose arrays have that many points on this rank, with its ghosts or without.
  function levels_of_length(length) result(fits)
    integer, intent(in) :: length
    logical :: fits(landio_gridcell:landio_pft)
    fits = length == points_on .or. &
           length == [bounds%endg_all, bounds%endt_all, bounds%endl_all, bounds%endc_all, &
                      bounds%endp_all] - &
                     [bounds%begg, bounds%begt, bounds%begl, bounds%begc, bounds%begp] + 1
  end function

  !> A few of ELM's calls name another level than their array has. The known ones go by name. Any
  !> other call is believed, unless its array cannot be of that level.
  integer function level_of_array(name, named, fits) result(level)
    character(*), intent(in) :: name
    integer, intent(in) :: named
    logical, intent(in) :: fits(landio_gridcell:landio_pft)
    integer :: likeliest(7)
    logical :: is_wood_product
    is_wood_product = index(name, 'PROD10') > 0
    likeliest = [named, named, landio_column, landio_pft, landio_gridcell, landio_landunit, &
                 landio_topounit]
    if (is_wood_product .and. index(name, '_GRC') > 0) likeliest(1) = landio_gridcell
    if ((is_wood_product .and. index(name, '_PATCH') > 0) .or. name == 'PLANTN_BUFFER' .or. &
        name == 'PLANTP_BUFFER' .or. name == 'pfts1d_topoglc') likeliest(1) = landio_pft
    if (name == 'RH') likeliest(2) = landio_topounit  ! With one topounit, it is as ELM has it.
    level = likeliest(maxloc(merge(1, 0, fits(likeliest)), 1))
    if (.not. any(fits)) level = named
  end function

  !> The landunit of each point, for a level that has one.
  function landunits_of(level) result(landunits)
    integer, intent(in) :: level
    integer :: landunits(points_on(level)), l
    select case (level)
    case (landio_pft)
      landunits = veg_pp%landunit(bounds%begp:bounds%endp)
    case (landio_column)
      landunits = col_pp%landunit(bounds%begc:bounds%endc)
    case default
      landunits = [(l, l=bounds%begl, bounds%endl)]
    end select
  end function

end module
