!> The model's grid and subgrid in landio's terms.
module landio_host_subgrid
  use landio
  use landio_host_model
  use domainMod, only: ldomain, lon1d, lat1d
  implicit none
  private
  public :: find_bounds, describe_subgrid, level_named, levels_of_length, level_of_array, landunits_of

  type(bounds_type), public, protected :: bounds
  !> How many of each level's points are this rank's own. Ghost points may follow them.
  integer, public, protected :: points_on(landio_gridcell:landio_pft) = 0
  integer :: with_ghosts(landio_gridcell:landio_pft) = 0

contains

  subroutine find_bounds()
    call get_proc_bounds(bounds)
    call count_points(bounds, points_on, with_ghosts)
  end subroutine

  subroutine describe_subgrid(io)
    type(landio_recorder), intent(in) :: io
    call find_bounds()
    associate (g0 => bounds%begg, g1 => bounds%endg, l0 => bounds%begl, c0 => bounds%begc, &
               c1 => bounds%endc, p0 => bounds%begp, p1 => bounds%endp)
      if (ldomain%isgrid2d) then
        call io%set_grid(lat1d, lon1d, cell_ids(bounds), ldomain%area(g0:g1), &
                         cell_lat=grc%latdeg(g0:g1), cell_lon=grc%londeg(g0:g1), &
                         landfrac=ldomain%frac(g0:g1))
      else
        call io%set_grid(grc%latdeg(g0:g1), grc%londeg(g0:g1), cell_ids(bounds), &
                         ldomain%area(g0:g1), unstructured_size=ldomain%ns, &
                         landfrac=ldomain%frac(g0:g1))
      end if
      call add_levels_above_columns(io, bounds)
      call add_level(landio_column, col%landunit(c0:c1), col%wtlunit(c0:c1), col%itype(c0:c1), &
                     col%active(c0:c1), col%wtgcell(c0:c1), l0)
      call add_level(landio_pft, patch%column(p0:p1), patch%wtcol(p0:p1), patch%itype(p0:p1), &
                     patch%active(p0:p1), patch%wtgcell(p0:p1), c0)
    end associate
    if (use_fates) call io%add_items(nameCohort, landio_gridcell, cohorts_in_cells(bounds))

  contains

    subroutine add_level(level, parent, weight, types, active, in_cell, first)
      integer, intent(in) :: level, parent(:), first
      double precision, pointer, intent(in) :: weight(:), in_cell(:)
      integer, pointer, intent(in) :: types(:)
      logical, pointer, intent(in) :: active(:)
      if (changes_types(level)) then
        call io%add_level(level, parent, weight, active=active, weight_in_cell=in_cell, &
                          first_index=first, changing_type=types)
      else
        call io%add_level(level, parent, weight, types, active, in_cell, first)
      end if
    end subroutine

  end subroutine

  !> landio_global for any other dimension.
  integer function level_named(dimension) result(level)
    character(*), intent(in) :: dimension
    do level = landio_gridcell, landio_pft
      if (level_names(level) == dimension) return
    end do
    level = landio_global
  end function

  !> The levels whose arrays have that many points on this rank, with its ghosts or without.
  function levels_of_length(length) result(fits)
    integer, intent(in) :: length
    logical :: fits(landio_gridcell:landio_pft)
    fits = length == points_on .or. length == with_ghosts
  end function

  !> A call is believed, unless it is known to be wrong or its array cannot be of that level.
  integer function level_of_array(name, named, fits) result(level)
    character(*), intent(in) :: name
    integer, intent(in) :: named
    logical, intent(in) :: fits(landio_gridcell:landio_pft)
    integer :: likeliest(7)
    likeliest = [likeliest_levels(name, named), landio_column, landio_pft, landio_gridcell, &
                 landio_landunit, landio_topounit]
    level = likeliest(maxloc(merge(1, 0, fits(likeliest)), 1))
    if (.not. any(fits)) level = named
  end function

  !> The landunit of each point, for a level that has one.
  function landunits_of(level) result(landunits)
    integer, intent(in) :: level
    integer :: landunits(points_on(level)), l
    select case (level)
    case (landio_pft)
      landunits = patch%landunit(bounds%begp:bounds%endp)
    case (landio_column)
      landunits = col%landunit(bounds%begc:bounds%endc)
    case default
      landunits = [(l, l=bounds%begl, bounds%endl)]
    end select
  end function

end module
