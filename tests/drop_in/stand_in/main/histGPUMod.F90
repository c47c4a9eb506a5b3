!> elm-setup replaces this module.
module histGPUMod
  implicit none
end module
