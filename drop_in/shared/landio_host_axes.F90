!> The axes of the model's history files.
module landio_host_axes
  use landio
  use landio_host_recorder, only: io
  use landio_host_model, only: names => axis_names, sizes => axis_sizes, decomposes_in_layers, &
    zsoi, zisoi, zlak, dzlak, nlevgrnd, nlevsoi, nlevlak, nlevdecomp_full
  use shr_kind_mod, only: r8 => shr_kind_r8
  implicit none
  private
  public :: axis_named, add_axes

contains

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
    else  ! The model would read past the array's end.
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
    if (decomposes_in_layers()) then
      call add_depths('levdcmp', zsoi(1:nlevdecomp_full), zisoi(0:nlevdecomp_full), 'decomposition')
    else  ! The one layer counts as 1 m thick.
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
