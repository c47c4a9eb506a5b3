!> A toy land model with ELM's memory layout. It knows nothing of landio.
!>
!> Each cell has a soil landunit with one column and two pfts, and an urban landunit with a roof
!> and a wall, each with one pft. A rank holds all its soil points first, so a cell's points are
!> scattered, and its indices start where those of the rank before it end.
module land_model
  use, intrinsic :: iso_fortran_env, only: r8 => real64
  use mpi
  implicit none
  private
  public :: land_state, cold_start, advance, weigh_pfts
  public :: nlat, nlon, land_points, nlevsno, nlevgrnd, numrad

  integer, parameter :: nlat = 3, nlon = 4, land_points(5) = [2, 3, 7, 8, 10]
  integer, parameter :: nlevsno = 3, nlevgrnd = 4, numrad = 2
  integer, parameter :: soil = 1, urban = 7, roof = 71, wall = 72

  type :: level
    integer :: first, last
    integer, allocatable :: parent(:), itype(:)
    real(r8), allocatable :: weight(:), wtgcell(:)
    logical, allocatable :: active(:)
  end type

  type :: stand
    real(r8), allocatable :: height(:)  !< One per cohort.
  end type

  type :: land_state
    integer :: begg, endg
    integer, allocatable :: gindex(:)
    real(r8), allocatable :: landfrac(:), topo(:)
    type(stand), allocatable :: stands(:)
    type(level) :: lun, col, pft
    real(r8), allocatable :: t_soisno(:, :), zsoi(:, :), urban_scale(:), heat_flux(:)
    real(r8), allocatable :: albedo(:, :, :)  !< By column, waveband, and direct or diffuse.
    integer, allocatable :: snl(:)  !< Minus the number of snow layers.
    logical, allocatable :: frozen(:)
    real(r8), allocatable :: leaf_area(:), canopy_height(:)
    real(r8) :: co2 = 370, daylight(numrad) = 0
  end type

contains

  subroutine allocate_level(points, begg, per_cell, cells)
    type(level), intent(out) :: points
    integer, intent(in) :: begg, per_cell, cells
    points%first = (begg - 1)*per_cell + 1
    points%last = points%first + per_cell*cells - 1
    associate (first => points%first, last => points%last)
      allocate (points%parent(first:last), points%itype(first:last), points%weight(first:last), &
                points%wtgcell(first:last), points%active(first:last))
    end associate
    points%active = .true.
  end subroutine

  subroutine build_subgrid(s)
    type(land_state), intent(inout) :: s
    integer :: n, i
    n = size(s%gindex)
    call allocate_level(s%lun, s%begg, 2, n)
    call allocate_level(s%col, s%begg, 3, n)
    call allocate_level(s%pft, s%begg, 4, n)
    associate (g => [(s%begg + i, i=0, n - 1)], l => [(s%lun%first + i, i=0, n - 1)], &
               c => [(s%col%first + i, i=0, n - 1)], town => 0.05_r8*s%gindex)
      s%lun%parent(:) = [g, g]
      s%lun%itype(:) = [spread(soil, 1, n), spread(urban, 1, n)]
      s%lun%weight(:) = [1 - town, town]
      s%col%parent(:) = [l, l + n, l + n]
      s%col%itype(:) = [spread(soil, 1, n), spread(roof, 1, n), spread(wall, 1, n)]
      s%col%weight(:) = [spread(1.0_r8, 1, n), spread(0.5_r8, 1, 2*n)]
      s%pft%parent(:) = [c, c, c + n, c + 2*n]
      s%pft%itype(:) = [spread(1, 1, n), spread(15, 1, n), spread(0, 1, 2*n)]
      s%pft%weight(:) = [spread(1.0_r8, 1, n), spread(0.0_r8, 1, n), spread(1.0_r8, 1, 2*n)]
    end associate
    s%lun%wtgcell(:) = s%lun%weight
    s%col%wtgcell(:) = s%col%weight*s%lun%wtgcell(s%col%parent)
    call weigh_pfts(s)
  end subroutine

  !> Recomputes what follows from the pfts' shares of their columns.
  subroutine weigh_pfts(s)
    type(land_state), intent(inout) :: s
    s%pft%wtgcell(:) = s%pft%weight*s%col%wtgcell(s%pft%parent)
    s%pft%active(:) = s%pft%weight > 0
  end subroutine

  !> `cells` are this rank's places in `land_points`.
  subroutine cold_start(s, mpicom, cells)
    type(land_state), intent(out) :: s
    integer, intent(in) :: mpicom, cells(:)
    integer :: g, j, ierror

    call MPI_Scan(size(cells), s%endg, 1, MPI_INTEGER, MPI_SUM, mpicom, ierror)
    s%begg = s%endg - size(cells) + 1
    allocate (s%gindex(s%begg:s%endg), s%landfrac(s%begg:s%endg), s%topo(s%begg:s%endg), &
              s%stands(s%begg:s%endg), s%canopy_height(s%begg:s%endg))
    s%gindex(:) = land_points(cells)
    s%landfrac(:) = 0.1_r8*s%gindex
    s%topo(:) = 100*s%gindex
    do g = s%begg, s%endg
      allocate (s%stands(g)%height(0))
    end do
    call build_subgrid(s)

    associate (begc => s%col%first, endc => s%col%last)
      allocate (s%t_soisno(begc:endc, -nlevsno + 1:nlevgrnd), s%zsoi(begc:endc, nlevgrnd), &
                s%urban_scale(begc:endc), s%heat_flux(begc:endc), s%snl(begc:endc), &
                s%albedo(begc:endc, numrad, 2), s%frozen(begc:endc))
    end associate
    allocate (s%leaf_area(s%pft%first:s%pft%last), source=0.1_r8)
    s%t_soisno = 275
    do j = 1, nlevgrnd
      s%zsoi(:, j) = 0.1_r8*j**2
    end do
    s%urban_scale(:) = merge(1.5_r8, 1.0_r8, s%col%itype == wall)
    s%snl = 0
    s%albedo = 0.2_r8
    s%frozen = .false.
  end subroutine

  subroutine advance(s, nstep, air_temperature)
    type(land_state), intent(inout) :: s
    integer, intent(in) :: nstep
    real(r8), intent(in) :: air_temperature
    integer :: g, c

    s%co2 = s%co2*1.00001_r8
    s%daylight = 0.9_r8*s%daylight + [0.06_r8, 0.04_r8]*mod(nstep, 48)
    do c = s%col%first, s%col%last
      g = s%lun%parent(s%col%parent(c))
      call advance_column(s, c, air_temperature - 0.004_r8*s%topo(g))
    end do
    where (s%pft%active) s%leaf_area = &
      0.99_r8*s%leaf_area + 1.0e-4_r8*s%co2*s%pft%wtgcell*(1 + s%daylight(1))
    do g = s%begg, s%endg
      call advance_stand(s%stands(g), nstep + s%gindex(g))
      s%canopy_height(g) = sum(s%stands(g)%height)
    end do
    if (mod(nstep, 12) == 11) call clear_forest(s)
  end subroutine

  subroutine advance_column(s, c, air)
    type(land_state), intent(inout) :: s
    integer, intent(in) :: c
    real(r8), intent(in) :: air
    real(r8) :: above
    integer :: j

    if (s%frozen(c) .and. air < 268) s%snl(c) = max(s%snl(c) - 1, -nlevsno)
    if (air > 274) s%snl(c) = min(s%snl(c) + 1, 0)
    s%heat_flux(c) = 5*(1 - sum(s%albedo(c, :, :))/4)*(s%t_soisno(c, s%snl(c) + 1) - air)
    above = air
    do j = s%snl(c) + 1, nlevgrnd
      s%t_soisno(c, j) = s%t_soisno(c, j) + 0.3_r8*(above - s%t_soisno(c, j))
      above = s%t_soisno(c, j)
    end do
    s%frozen(c) = s%t_soisno(c, 1) < 273.15_r8
    s%albedo(c, :, :) = 0.9_r8*s%albedo(c, :, :) + &
                        0.01_r8*(1 - s%snl(c))*reshape([2.0_r8, 1.0_r8, 2.2_r8, 1.1_r8], [2, 2])
  end subroutine

  subroutine advance_stand(trees, phase)
    type(stand), intent(inout) :: trees
    integer, intent(in) :: phase
    trees%height = pack(1.05_r8*trees%height, trees%height < 1)
    if (mod(phase, 17) == 0) trees%height = [trees%height, 0.1_r8]
  end subroutine

  !> Land use: crops take a tenth of what is left of the forest.
  subroutine clear_forest(s)
    type(land_state), intent(inout) :: s
    integer :: forest, n
    n = size(s%gindex)
    do forest = s%pft%first, s%pft%first + n - 1
      s%pft%weight(forest) = 0.9_r8*s%pft%weight(forest)
      s%pft%weight(forest + n) = 1 - s%pft%weight(forest)
    end do
    call weigh_pfts(s)
  end subroutine

end module
