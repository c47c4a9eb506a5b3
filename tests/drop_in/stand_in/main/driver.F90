!> Calls history and restarts in the order of the model's initialisation and time step.
program driver
  use mpi
#ifdef CTSM
  use clm_instMod
  use subgrid, only: change_land_use, col_pp, veg_pp
  use dynSubgridControlMod, only: is_transient
#endif
  use domainMod, only: ldomain, lon1d
  use elm_time_manager, only: nstep
  use elm_varctl
  use elm_varpar, only: nlevgrnd, nlevdecomp_full
  use fields, only: register_early_fields, register_fields, compute_fields
  use histFileMod
  use initInterpMod, only: initInterp
  use restFileMod, only: restFile_getfile, restFile_read_clock, restFile_read, restFile_write, &
    step_that_dies
  use spmdMod
  use subgrid, only: bounds, land_cells, make_subgrid
  use VegetationDataType, only: allocate_state, advance_state
  use WaterBudgetMod, only: WaterBudget_Accum
  implicit none
  integer :: last_step = 9, restart_steps(4) = -1, instances = 1, error, unit, first, step
  logical :: ldomain_is_2d = .true.
#ifdef CTSM
  logical :: retypes = .false.  ! As glaciers and FATES do, once the subgrid is made.
#endif
  character(256) :: restart
  double precision, pointer :: soil(:, :)
  namelist /elm_inparm/ last_step, restart_steps, instances, step_that_dies, ldomain_is_2d, &
    lon1d, finidat_interp_dest, single_column, &
    caseid, nsrest, finidat, finidat_interp_source, nrevsn, use_fates, use_extrasnowlayers, &
    nlevdecomp_full, hist_empty_htapes, hist_nhtfrq, hist_mfilt, hist_ndens, hist_dov2xy, &
    hist_avgflag_pertape, hist_type1d_pertape, hist_fincl1, hist_fincl2, hist_fincl3, &
    hist_fincl4, hist_fincl5, hist_fincl6, hist_fexcl1, hist_fexcl2
#ifdef CTSM
  namelist /elm_inparm/ nstep, is_transient, use_hillslope, hist_all_fields, hist_fincl10, &
    hist_fields_list_file, retypes
#endif

  call mpi_init(error)
  open (newunit=unit, file='lnd_in', action='read')
  read (unit, nml=elm_inparm)
  close (unit)
  call mpi_comm_rank(MPI_COMM_WORLD, iam, error)
  if (instances > 1) write (inst_suffix, '("_", i4.4)') mod(iam, instances) + 1
  call mpi_comm_split(MPI_COMM_WORLD, mod(iam, instances), iam, mpicom, error)
  call mpi_comm_rank(mpicom, iam, error)
  call mpi_comm_size(mpicom, npes, error)
  masterproc = iam == 0
  ldomain%isgrid2d = ldomain_is_2d
  land_cells = [1, 2, 4, 5]
  if (single_column) land_cells = [4]
  call register_early_fields()
  call make_subgrid()
  allocate (soil(bounds%begc:bounds%endc, nlevgrnd), source=0.25d0)
#ifdef CTSM
  soilstate_inst = soilstate_type(soil, soil, soil, soil, soil, soil)
#endif

  restart = finidat
  if (nsrest /= nsrStartup) then
    call restFile_getfile(restart)
    call restFile_read_clock(restart)
  end if
  call allocate_state()
  call register_fields()
  call hist_printflds()
  if (nsrest == nsrContinue) call htapes_fieldlist()
  if (restart /= '') call restFile_read(restart)
  if (nsrest == nsrStartup .and. finidat_interp_source /= '') then
    call restFile_write(finidat_interp_dest)
    call initInterp(filei=finidat_interp_source, fileo=finidat_interp_dest, bounds=bounds)
    call restFile_read(finidat_interp_dest)
  end if
  if (nsrest /= nsrContinue) call hist_htapes_build()

#ifdef CTSM
  if (retypes) col_pp%itype(bounds%begc + 1::7) = 402
  if (retypes) veg_pp%itype = -9999
#endif
  first = nstep
  do step = first, last_step
    nstep = step
    call compute_fields(step)
    call advance_state(step)
    call WaterBudget_Accum(step)
    call hist_update_hbuf(bounds)
#ifdef CTSM
    call compute_fields(step + 1)  ! As dynamic vegetation does, at the end of a year.
    call change_land_use(step)
    call hist_htapes_wrapup(any(restart_steps == step), step == last_step, bounds, soil, soil, &
                            soil, soil, soil, soil)
#else
    call hist_htapes_wrapup(any(restart_steps == step), step == last_step, bounds, soil, 2*soil, &
                            3*soil, 4*soil)
#endif
    if (any(restart_steps == step)) call restFile_write('the name is left to landio')
  end do
  call mpi_finalize(error)
end program
