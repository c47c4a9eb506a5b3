module elm_varctl
  implicit none
  integer, parameter :: nsrStartup = 0, nsrContinue = 1, nsrBranch = 2
  integer :: nsrest = nsrStartup, iulog = 6
  character(256) :: caseid = 'case', finidat = '', finidat_interp_source = '', nrevsn = ''
  character(256) :: finidat_interp_dest = 'finidat_interp_dest.nc'
  character(256) :: rpntdir = '.', rpntfil = 'rpointer.lnd'
  character(256) :: source = 'stand-in', version = '1', username = 'user', hostname = 'host'
  character(256) :: fsurdat = 'inputs/surface.nc', paramfile = 'inputs/parameters.nc'
  character(16) :: inst_suffix = ''
  logical :: brnch_retain_casename = .false., use_fates = .false., use_vertsoilc = .true.
  logical :: use_extrasnowlayers = .false., use_polygonal_tundra = .false., single_column = .false.
#ifdef CTSM
  character(256) :: compname = 'clm2', ctitle = 'title', hillslope_file = 'inputs/hills.nc'
  logical :: hist_fields_list_file = .false., use_hillslope = .false.
#endif
end module
