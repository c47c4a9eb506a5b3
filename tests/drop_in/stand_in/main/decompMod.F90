!> Deals the land cells to the ranks in turn. As in ELM, a rank's indices follow the last rank's.
module decompMod
  use spmdMod, only: iam, npes
  implicit none
  integer, allocatable :: land_cells(:)
  integer, parameter :: landunits_in_cell = 3, columns_in_cell = 7, pfts_in_cell = 9, &
    cohorts_in_cell = 2

  type :: bounds_type
    integer :: begg, endg, begt, endt, begl, endl, begc, endc, begp, endp
    integer :: endg_all, endt_all, endl_all, endc_all, endp_all, begCohort, endCohort
  end type

  type :: decomp_type
    integer, allocatable :: gdc2glo(:)
  end type
  type(decomp_type) :: ldecomp
  integer, allocatable :: gindex_global(:)  ! CTSM's form of it.
  integer, parameter :: subgrid_level_column = 3

contains

  subroutine get_proc_bounds(bounds)
    type(bounds_type), intent(out) :: bounds
    integer :: rank, before, own, with_ghosts
    ldecomp%gdc2glo = [(land_cells(rank + 1::npes), rank=0, npes - 1)]
    before = size([(land_cells(rank + 1::npes), rank=0, iam - 1)])
    own = before + size(land_cells(iam + 1::npes))
    with_ghosts = own + 2*(own - before)  ! As many cells as the rank has landunits.
#ifdef CTSM
    with_ghosts = own
#endif
    bounds = bounds_type(before + 1, own, before + 1, own, &
                         before*landunits_in_cell + 1, own*landunits_in_cell, &
                         before*columns_in_cell + 1, own*columns_in_cell, &
                         before*pfts_in_cell + 1, own*pfts_in_cell, with_ghosts, with_ghosts, &
                         with_ghosts*landunits_in_cell, with_ghosts*columns_in_cell, &
                         with_ghosts*pfts_in_cell, before*cohorts_in_cell + 1, own*cohorts_in_cell)
    gindex_global = land_cells(iam + 1::npes)
  end subroutine

  subroutine get_proc_global(ng, nCohorts)
    integer, intent(out) :: ng, nCohorts
    ng = size(land_cells)
    nCohorts = ng*cohorts_in_cell
  end subroutine

  integer function get_global_index(subgrid_index, subgrid_level)
    integer, intent(in) :: subgrid_index, subgrid_level
    integer :: cell
    cell = findloc(land_cells, ldecomp%gdc2glo((subgrid_index - 1)/columns_in_cell + 1), 1)
    get_global_index = (cell - 1)*columns_in_cell + mod(subgrid_index - 1, columns_in_cell) + 1
  end function

end module
