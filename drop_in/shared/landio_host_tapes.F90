!> All that histFileMod offers but for a step's two calls.
module landio_host_tapes
  use landio_host_axes, only: add_axes
  use landio_host_constants, only: name_types
  use landio_host_extras, only: add_extras
  use landio_host_fields, only: hist_addfld1d, hist_addfld2d, hist_addfld_decomp, &
    no_snow_normal, no_snow_zero, add_fields, count_snow_layers
  use landio_host_model, only: bounds_type, iulog, nsrest, nsrContinue, max_tapes
  use landio_host_namelist
  use landio_host_recorder, only: io, stat, errmsg, check, is_started, closes_after_restart, &
    create_recorder, close_recorder
  use @prefix@_time_manager, only: get_nstep
  use ncdio_pio, only: file_desc_t
  use spmdMod, only: masterproc
  implicit none
  private :: add_axes, name_types, add_extras, add_fields, count_snow_layers, bounds_type, iulog, &
    nsrest, nsrContinue, host_settings, io, stat, errmsg, check, is_started, &
    closes_after_restart, create_recorder, close_recorder, get_nstep, file_desc_t, masterproc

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
    call name_types()
    call add_extras()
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

  subroutine landio_step_tapes()
    use perf_mod, only: t_startf, t_stopf
    use shr_mpi_mod, only: shr_mpi_barrier
    use spmdMod, only: mpicom
    call count_snow_layers()
    ! The step would wait for the slowest rank's physics anyway. This shows that apart.
    call t_startf('landio_wait')
    call shr_mpi_barrier(mpicom)
    call t_stopf('landio_wait')
    call io%step(get_nstep(), stat, errmsg)
    call check()
  end subroutine

  subroutine landio_end_step(restart_follows, is_last)
    logical, intent(in) :: restart_follows, is_last
    closes_after_restart = is_last
    if (is_last .and. .not. restart_follows) call close_recorder()
  end subroutine

end module
