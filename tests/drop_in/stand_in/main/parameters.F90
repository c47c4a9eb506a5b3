module elm_varpar
  implicit none
  integer, parameter :: nlevgrnd = 4, nlevsoi = 3, nlevurb = 2, nlevlak = 2, nlevsno = 3
  integer, parameter :: numrad = 2, nmonth = 12, nvegwcs = 4, nlevtrc_full = 4
  integer, parameter :: natpft_size = 3, cft_lb = 3, cft_size = 1
  integer :: nlevdecomp_full = nlevgrnd, maxpatch_glcmec = 0
#ifdef CTSM
  integer, parameter :: nlevmaxurbgrnd = 4, nlevcan = 1, mxsowings = 1, mxharvests = 2
#endif
end module

module elm_varcon
  implicit none
  double precision, parameter :: spval = 1.0d36
  integer, parameter :: ispval = -9999
  double precision :: zsoi(4) = [0.1d0, 0.3d0, 0.7d0, 1.5d0], zlak(2) = [1.0d0, 5.0d0]
  double precision :: zisoi(0:4) = [0.0d0, 0.2d0, 0.5d0, 1.1d0, 1.9d0], dzlak(2) = [2.0d0, 6.0d0]
  character(16), parameter :: nameg = 'gridcell', namet = 'topounit', namel = 'landunit', &
    namec = 'column', namep = 'pft', nameCohort = 'cohort'
end module

module landunit_varcon
  implicit none
  integer, parameter :: max_lunit = 9, max_non_poly_lunit = 9, istsoil = 1, istcrop = 2, &
    istice_mec = 4
  character(8), parameter :: landunit_names(9) = [character(8) :: 'soil', 'crop', 'ice', &
    'ice_mec', 'lake', 'wetland', 'urban_1', 'urban_2', 'urban_3']
end module

module topounit_varcon
  implicit none
  integer :: max_topounits = 1
end module

module pftvarcon
  implicit none
  character(8) :: pftname(0:3) = [character(8) :: 'bare', 'tree', 'grass', 'crop']
end module

!> Every axis has two places.
module FatesInterfaceTypesMod
  implicit none
  double precision, dimension(2) :: fates_hdim_levsclass = [0, 5], fates_hdim_levcoage = [0, 1], &
    fates_hdim_levage = [0, 2], fates_hdim_levleaf = [0, 1], fates_hdim_levheight = [0, 3]
  integer, dimension(2) :: &
    fates_hdim_levdamage = [1, 2], fates_hdim_levpft = [1, 2], fates_hdim_levlanduse = [1, 2], &
    fates_hdim_levfuel = [1, 2], fates_hdim_levcwdsc = [1, 2], fates_hdim_levcan = [1, 2], &
    fates_hdim_levelem = [1, 2], fates_hdim_scmap_levscag = [1, 2], &
    fates_hdim_agmap_levscag = [1, 2], fates_hdim_pfmap_levscpf = [2, 1], &
    fates_hdim_scmap_levscpf = [1, 2], fates_hdim_pfmap_levcapf = [1, 2], &
    fates_hdim_camap_levcapf = [1, 2], fates_hdim_canmap_levcnlf = [1, 2], &
    fates_hdim_lfmap_levcnlf = [1, 2], fates_hdim_canmap_levcnlfpf = [1, 2], &
    fates_hdim_lfmap_levcnlfpf = [1, 2], fates_hdim_pftmap_levcnlfpf = [1, 2], &
    fates_hdim_scmap_levscagpft = [1, 2], fates_hdim_agmap_levscagpft = [1, 2], &
    fates_hdim_pftmap_levscagpft = [1, 2], fates_hdim_pftmap_levagepft = [1, 2], &
    fates_hdim_agmap_levagepft = [1, 2], fates_hdim_elmap_levelpft = [1, 2], &
    fates_hdim_pftmap_levelpft = [1, 2], fates_hdim_elmap_levelcwd = [1, 2], &
    fates_hdim_cwdmap_levelcwd = [1, 2], fates_hdim_elmap_levelage = [1, 2], &
    fates_hdim_agemap_levelage = [1, 2], fates_hdim_agmap_levagefuel = [1, 2], &
    fates_hdim_fscmap_levagefuel = [1, 2], fates_hdim_cdmap_levcdsc = [1, 2], &
    fates_hdim_scmap_levcdsc = [1, 2], fates_hdim_cdmap_levcdpf = [1, 2], &
    fates_hdim_scmap_levcdpf = [1, 2], fates_hdim_pftmap_levcdpf = [1, 2]
end module
