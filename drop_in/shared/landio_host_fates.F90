!> The variables that tell what each place on FATES's history axes stands for.
module landio_host_fates
  use landio
  use landio_host_recorder, only: io
  use shr_kind_mod, only: r8 => shr_kind_r8
  implicit none
  private
  public :: add_fates_indices, add_bounds, add_index

contains

  subroutine add_fates_indices()
    use FatesInterfaceTypesMod
    call add_bounds('levscls', fates_hdim_levsclass, 'cm', 'lower bound of the diameter class')
    call add_bounds('levcacls', fates_hdim_levcoage, 'years', 'lower bound of the cohort age class')
    call add_bounds('levage', fates_hdim_levage, 'years', 'lower bound of the patch age class')
    call add_bounds('levheight', fates_hdim_levheight, 'm', 'lower bound of the height class')
    call add_bounds('levcdam', real(fates_hdim_levdamage, r8), '1', 'damage class')
    call add_index('levpft', 'levpft', fates_hdim_levpft, 'pft')
    call add_index('levlanduse', 'levlanduse', fates_hdim_levlanduse, 'land use')
    call add_index('levfuel', 'levfuel', fates_hdim_levfuel, 'fuel class')
    call add_index('levcwdsc', 'levcwdsc', fates_hdim_levcwdsc, 'woody debris class')
    call add_index('levcan', 'levcan', fates_hdim_levcan, 'canopy layer')
    call add_index('scmap_levscag', 'levscag', fates_hdim_scmap_levscag, 'size class')
    call add_index('agmap_levscag', 'levscag', fates_hdim_agmap_levscag, 'patch age class')
    call add_index('pftmap_levscpf', 'levscpf', fates_hdim_pfmap_levscpf, 'pft')
    call add_index('scmap_levscpf', 'levscpf', fates_hdim_scmap_levscpf, 'size class')
    call add_index('pftmap_levcapf', 'levcapf', fates_hdim_pfmap_levcapf, 'pft')
    call add_index('camap_levcapf', 'levcapf', fates_hdim_camap_levcapf, 'cohort age class')
    call add_index('canmap_levcnlf', 'levcnlf', fates_hdim_canmap_levcnlf, 'canopy layer')
    call add_index('lfmap_levcnlf', 'levcnlf', fates_hdim_lfmap_levcnlf, 'leaf layer')
    call add_index('canmap_levcnlfpf', 'levcnlfpf', fates_hdim_canmap_levcnlfpf, 'canopy layer')
    call add_index('lfmap_levcnlfpf', 'levcnlfpf', fates_hdim_lfmap_levcnlfpf, 'leaf layer')
    call add_index('pftmap_levcnlfpf', 'levcnlfpf', fates_hdim_pftmap_levcnlfpf, 'pft')
    call add_index('scmap_levscagpft', 'levscagpf', fates_hdim_scmap_levscagpft, 'size class')
    call add_index('agmap_levscagpft', 'levscagpf', fates_hdim_agmap_levscagpft, 'patch age class')
    call add_index('pftmap_levscagpft', 'levscagpf', fates_hdim_pftmap_levscagpft, 'pft')
    call add_index('pftmap_levagepft', 'levagepft', fates_hdim_pftmap_levagepft, 'pft')
    call add_index('agmap_levagepft', 'levagepft', fates_hdim_agmap_levagepft, 'patch age class')
    call add_index('agmap_levagefuel', 'levagefuel', fates_hdim_agmap_levagefuel, 'patch age class')
    call add_index('fscmap_levagefuel', 'levagefuel', fates_hdim_fscmap_levagefuel, 'fuel class')
    call add_index('cdmap_levcdsc', 'levcdsc', fates_hdim_cdmap_levcdsc, 'damage class')
    call add_index('scmap_levcdsc', 'levcdsc', fates_hdim_scmap_levcdsc, 'size class')
    call add_index('cdmap_levcdpf', 'levcdpf', fates_hdim_cdmap_levcdpf, 'damage class')
    call add_index('scmap_levcdpf', 'levcdpf', fates_hdim_scmap_levcdpf, 'size class')
    call add_index('pftmap_levcdpf', 'levcdpf', fates_hdim_pftmap_levcdpf, 'pft')
  end subroutine

  subroutine add_bounds(axis_name, bounds, units, meaning)
    character(*), intent(in) :: axis_name, units, meaning
    real(r8), intent(in) :: bounds(:)
    type(landio_axis) :: axis
    axis = io%add_axis('fates_'//axis_name, bounds, units, 'FATES '//meaning)
  end subroutine

  subroutine add_index(name, axis_name, indices, meaning)
    character(*), intent(in) :: name, axis_name, meaning
    integer, intent(in) :: indices(:)
    integer, pointer :: kept(:)
    allocate (kept, source=indices)  ! landio borrows it for the whole run.
    call io%add_constant('fates_'//name, landio_global, kept, &
                         [io%add_axis('fates_'//axis_name, size(indices))], &
                         long_name='FATES '//meaning//' at each place of fates_'//axis_name)
  end subroutine

end module
