!> Takes the place of ELM's module, which reaches into ELM's history buffers and has no user.
module histGPUMod
  implicit none
end module
