!> Takes the place of ELM's module: the calls that start and step the tapes.
module histFileMod
  use landio_elm_axes, only: add_axes
  use landio_elm_constants, only: add_attributes, name_types, add_constants, keep_soil_properties
  use landio_elm_fates, only: add_fates_indices
  use landio_elm_fields, only: hist_addfld1d, hist_addfld2d, hist_addfld_decomp, &
    no_snow_normal, no_snow_zero, add_fields, count_snow_layers
  use landio_elm_namelist
  use landio_elm_recorder, only: io, stat, errmsg, check, is_started, closes_after_restart, &
    create_recorder, close_recorder
  use decompMod, only: bounds_type
  use elm_time_manager, only: get_nstep
  use elm_varctl, only: iulog, nsrest, nsrContinue, use_fates
  use ncdio_pio, only: file_desc_t
  use shr_kind_mod, only: r8 => shr_kind_r8
  use spmdMod, only: masterproc
  implicit none
  private
  public :: hist_addfld1d, hist_addfld2d, hist_addfld_decomp
  public :: hist_printflds, htapes_fieldlist, hist_htapes_build, hist_restart_ncd
  public :: hist_update_hbuf, hist_htapes_wrapup
  public :: getname, max_tapes, max_flds, max_namlen, no_snow_normal, no_snow_zero
  public :: hist_empty_htapes, hist_dov2xy, hist_nhtfrq, hist_mfilt, hist_ndens
  public :: hist_avgflag_pertape, hist_type1d_pertape
  public :: hist_fincl1, hist_fincl2, hist_fincl3, hist_fincl4, hist_fincl5, hist_fincl6
  public :: hist_fexcl1, hist_fexcl2, hist_fexcl3, hist_fexcl4, hist_fexcl5, hist_fexcl6

contains

  subroutine hist_printflds()
    if (masterproc) write (iulog, '(a)') &
      'landio: to list all history fields, put "hist_fields_list_file: true" in landio.yaml'
  end subroutine

  !> Nothing to do: landio chooses each tape's fields when it starts.
  subroutine htapes_fieldlist()
  end subroutine

  subroutine hist_htapes_build()
    call create_recorder('')
    call add_axes()
    call add_fields()
    call add_attributes()
    call name_types()
    call add_constants()
    if (use_fates) call add_fates_indices()
    call io%start(stat, errmsg)
    call check()
    is_started = .true.
  end subroutine

  !> The sums are part of each of landio's restart sets. A continue run has no other call that
  !> could start landio.
  subroutine hist_restart_ncd(bounds, ncid, flag, rdate)
    type(bounds_type), intent(in) :: bounds
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag
    character(*), intent(in), optional :: rdate
    if (flag == 'read' .and. nsrest == nsrContinue) call hist_htapes_build()
  end subroutine

  !> Nothing to do: landio samples and writes in one call, and no field changes before that.
  subroutine hist_update_hbuf(bounds)
    type(bounds_type), intent(in) :: bounds
  end subroutine

  subroutine hist_htapes_wrapup(rstwr, nlend, bounds, watsat_col, sucsat_col, bsw_col, hksat_col)
    logical, intent(in) :: rstwr, nlend
    type(bounds_type), intent(in) :: bounds
    real(r8), intent(in), dimension(:, :) :: watsat_col, sucsat_col, bsw_col, hksat_col
    call keep_soil_properties(watsat_col, sucsat_col, bsw_col, hksat_col)
    call count_snow_layers()
    call io%step(get_nstep(), stat, errmsg)
    call check()
    closes_after_restart = nlend
    if (nlend .and. .not. rstwr) call close_recorder()
  end subroutine

end module
