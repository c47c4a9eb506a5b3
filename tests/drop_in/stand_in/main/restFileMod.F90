!> Opens, defines, writes and reads a restart in the model's order.
module restFileMod
  use ncdio_pio, only: file_desc_t, ncd_pio_createfile, ncd_pio_openfile, ncd_pio_closefile
  use ncdio_pio, only: ncd_global, ncd_defdim, ncd_putatt, ncd_enddef
  use ncdio_pio, only: check_dim, check_att, ncd_getatt
#ifdef CTSM
  use ncdio_utils, only: find_var_on_file
  use column_varcon, only: write_coltype_metadata
  use IssueFixedMetadataHandler, only: mark_fixed, fixed_mark
  use restUtilMod, only: excess_ice_issue
  use shr_mpi_mod, only: shr_mpi_bcast
  use spmdMod, only: mpicom
#endif
  use abortutils, only: endrun
  use elm_time_manager, only: timemgr_restart_io, get_nstep, get_curr_date
  use elm_varctl, only: rpntdir, rpntfil, inst_suffix, fsurdat, nrevsn, nsrest, nsrBranch, &
    single_column
  use elm_varpar, only: nlevgrnd, nlevsno, nlevurb, numrad
  use histFileMod, only: hist_restart_ncd
  use spmdMod, only: masterproc
  use subgrid, only: bounds, land_cells, columns_in_cell
  use VegetationDataType, only: restart_state
  use WaterBudgetMod, only: WaterBudget_Restart
  implicit none
  integer :: step_that_dies = -1

contains

  function pointer_name() result(name)
    character(:), allocatable :: name
    character(17) :: stamp
    integer :: year, month, day, second
    call get_curr_date(year, month, day, second)
    write (stamp, '(".", i4, 2("-", i2.2), "-", i5.5)') year, month, day, second
    name = trim(rpntdir)//'/'//trim(rpntfil)//trim(inst_suffix)
#ifdef CTSM
    name = name//stamp
#endif
  end function

  subroutine restFile_getfile(file)
    use fileutils, only: opnfil, getavu, relavu
    character(*), intent(out) :: file
    file = nrevsn
    if (nsrest == nsrBranch) return
#ifdef CTSM
    if (masterproc) call read_pointer()
    call shr_mpi_bcast(file, mpicom)
#else
    call read_pointer()
#endif

  contains

    subroutine read_pointer()
      call opnfil(pointer_name(), getavu(), 'f')
      read (getavu(), '(a)') file
      call relavu(getavu())
    end subroutine

  end subroutine

  subroutine restFile_read_clock(file)
    character(*), intent(in) :: file
    type(file_desc_t) :: ncid
    call ncd_pio_openfile(ncid, trim(file), 0)
    call timemgr_restart_io(ncid, 'read')
    call ncd_pio_closefile(ncid)
  end subroutine

  subroutine restFile_read(file)
    character(*), intent(in) :: file
    type(file_desc_t) :: ncid
    character(256) :: surface
    logical :: found
    call ncd_pio_openfile(ncid, trim(file), 0)
    if (.not. single_column) call check_dim(ncid, 'column', size(land_cells)*columns_in_cell)
#ifdef CTSM
    call find_var_on_file(ncid, 'levnew:levurb', is_dim=.true., varname_on_file=surface)
    call check_dim(ncid, surface, nlevurb)
    if (fixed_mark(ncid) /= 1) call endrun('the mark is lost')
#else
    call check_dim(ncid, 'levurb', nlevurb)
#endif
    call restart_state(ncid, 'read')
    call WaterBudget_Restart(ncid, 'read')
    call hist_restart_ncd(bounds, ncid, flag='read')
    call check_att(ncid, ncd_global, 'surface_dataset', found)
    call ncd_getatt(ncid, ncd_global, 'surface_dataset', surface)
    if (.not. found .or. surface /= fsurdat) call endrun('the surface has changed')
    call ncd_pio_closefile(ncid)
  end subroutine

  subroutine restFile_write(file)
    use fileutils, only: getavu, opnfil, relavu
    character(*), intent(in) :: file
    type(file_desc_t) :: ncid
    integer :: dimid
    call ncd_pio_createfile(ncid, trim(file))
    call ncd_defdim(ncid, 'column', size(land_cells)*columns_in_cell, dimid)
    call ncd_defdim(ncid, 'levurb', nlevurb, dimid)
    call ncd_defdim(ncid, 'levsno', nlevsno, dimid)
    call ncd_defdim(ncid, 'levtot', nlevsno + nlevgrnd, dimid)
    call ncd_defdim(ncid, 'numrad', numrad, dimid)
    call ncd_defdim(ncid, 'budg_flux', 2, dimid)
    call ncd_putatt(ncid, ncd_global, 'surface_dataset', trim(fsurdat))
    call ncd_putatt(ncid, ncd_global, 'icol_crop', 2)
#ifdef CTSM
    call write_coltype_metadata('icol_', ncid)
    call mark_fixed(ncid)
#endif
    call timemgr_restart_io(ncid, 'define')
    call restart_state(ncid, 'define')
    call WaterBudget_Restart(ncid, 'define')
    call hist_restart_ncd(bounds, ncid, flag='define', rdate='date')
    call ncd_enddef(ncid)

    call timemgr_restart_io(ncid, 'write')
    call restart_state(ncid, 'write')
    if (get_nstep() == step_that_dies) call endrun('killed while writing')
    call WaterBudget_Restart(ncid, 'write')
    call hist_restart_ncd(bounds, ncid, flag='write')
    call ncd_pio_closefile(ncid)
    if (.not. masterproc) return
    call opnfil(pointer_name(), getavu(), 'f')
    write (getavu(), '(a)') 'this must not reach the pointer file'
    call relavu(getavu())
  end subroutine

end module
