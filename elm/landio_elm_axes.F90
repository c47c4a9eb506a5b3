!> The axes of ELM's history files.
module landio_elm_axes
  use landio
  use landio_elm_recorder, only: io
  use elm_varcon, only: zsoi, zisoi, zlak, dzlak
  use elm_varctl, only: use_vertsoilc
  use elm_varpar, only: nlevgrnd, nlevsoi, nlevurb, nlevlak, nlevsno, nlevdecomp_full, &
    nlevtrc_full, numrad, nmonth, nvegwcs, natpft_size, cft_size, maxpatch_glcmec
  use shr_kind_mod, only: r8 => shr_kind_r8
  implicit none
  private
  public :: axis_named, add_axes, landunit_types

  character(8), parameter :: names(*) = [character(8) :: 'levgrnd', 'levsoi', 'levurb', 'levlak', &
    'levsno', 'levdcmp', 'levtrc', 'numrad', 'month', 'nvegwcs', 'ltype', 'natpft', 'cft', &
    'glc_nec', 'elevclas']

  ! For E3SM 3.0, which lacks these. Later versions hide them with their own.
  logical, parameter :: use_polygonal_tundra = .true.
  integer, parameter :: max_non_poly_lunit = 0

contains

  integer function landunit_types()
    use elm_varctl
    use landunit_varcon
    landunit_types = merge(max_lunit, max_non_poly_lunit, use_polygonal_tundra)
  end function

  function sizes()
    integer :: sizes(size(names))
    sizes = [nlevgrnd, nlevsoi, nlevurb, nlevlak, nlevsno, nlevdecomp_full, nlevtrc_full, numrad, &
             nmonth, nvegwcs, landunit_types(), natpft_size, cft_size, maxpatch_glcmec, &
             merge(maxpatch_glcmec + 1, 0, maxpatch_glcmec > 0)]
  end function

  !> For an array that has `layers`. FATES's arrays fit their axes, and so give their sizes.
  type(landio_axis) function axis_named(name, layers) result(axis)
    character(*), intent(in) :: name
    integer, intent(in) :: layers
    character(12) :: count
    integer :: wanted
    wanted = layers
    if (any(names == name)) wanted = sum(sizes(), mask=names == name)
    if (layers >= wanted .and. wanted > 0) then
      axis = io%add_axis(name, wanted)
    else  ! ELM would read past the array's end.
      write (count, '(i0)') layers
      axis = io%add_axis(trim(name)//trim(count), layers)
    end if
  end function

  !> Every file has all of them, used or not. Call it once the depths are known.
  subroutine add_axes()
    type(landio_axis) :: axis
    integer :: lengths(size(names)), a
    lengths = sizes()
    do a = 1, size(names)
      if (lengths(a) > 0) axis = io%add_axis(names(a), lengths(a))
    end do
    call add_depths('levgrnd', zsoi(1:nlevgrnd), zisoi(0:nlevgrnd), 'ground')
    call add_depths('levsoi', zsoi(1:nlevsoi), zisoi(0:nlevsoi), 'soil')
    call add_depths('levlak', zlak(1:nlevlak), [(sum(dzlak(1:a)), a=0, nlevlak)], 'lake')
    if (use_vertsoilc) then
      call add_depths('levdcmp', zsoi(1:nlevdecomp_full), zisoi(0:nlevdecomp_full), 'decomposition')
    else  ! ELM's one layer counts as 1 m thick.
      call add_depths('levdcmp', [1.0_r8], [0.0_r8, 1.0_r8], 'decomposition')
    end if
  end subroutine

  subroutine add_depths(name, depths, edges, what)
    character(*), intent(in) :: name, what
    real(r8), intent(in) :: depths(:), edges(:)
    type(landio_axis) :: axis
    axis = io%add_axis(name, depths, 'm', 'depth of '//what//' layers', positive='down', bounds=edges)
  end subroutine

end module
