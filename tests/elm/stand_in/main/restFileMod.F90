!> Opens, defines, writes and reads a restart in ELM's order.
module restFileMod
  use ncdio_pio, only: file_desc_t, ncd_pio_createfile, ncd_pio_openfile, ncd_pio_closefile
  use ncdio_pio, only: ncd_global, ncd_defdim, ncd_putatt, ncd_enddef
  use ncdio_pio, only: check_dim, check_att, ncd_getatt
  use abortutils, only: endrun
  use elm_time_manager, only: timemgr_restart_io, get_nstep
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

  subroutine restFile_getfile(file)
    use fileutils, only: opnfil, getavu, relavu
    character(*), intent(out) :: file
    file = nrevsn
    if (nsrest == nsrBranch) return
    call opnfil(trim(rpntdir)//'/'//trim(rpntfil)//trim(inst_suffix), getavu(), 'f')
    read (getavu(), '(a)') file
    call relavu(getavu())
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
    call check_dim(ncid, 'levurb', nlevurb)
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
    call opnfil(trim(rpntdir)//'/'//trim(rpntfil)//trim(inst_suffix), getavu(), 'f')
    write (getavu(), '(a)') 'this must not reach the pointer file'
    call relavu(getavu())
  end subroutine

end module
