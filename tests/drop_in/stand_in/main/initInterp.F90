!> elm-setup replaces this module.
module initInterpMod
  implicit none
contains
  subroutine initInterp(filei, fileo, bounds)
    use decompMod, only: bounds_type
    character(*), intent(in) :: filei, fileo
    type(bounds_type), intent(in) :: bounds
  end subroutine
end module
