! What landio needs of modules that use its own. So these are in no module.

!> A continue run's clock begins at the driver's date.
subroutine landio_host_date(stamp)
  use clm_time_manager, only: get_curr_date
  implicit none
  character(16), intent(out) :: stamp
  integer :: year, month, day, second
  call get_curr_date(year, month, day, second)
  write (stamp, '(i4.4, 2("-", i2.2), "-", i5.5)') year, month, day, second
end subroutine

subroutine landio_host_soil()
  use landio_host_constants, only: add_ground, add_in_layers
  use landio_host_model, only: nlevgrnd, nlevsoi
  use landio_host_subgrid, only: bounds
  use clm_instMod, only: soil => soilstate_inst
  implicit none
  associate (c0 => bounds%begc, c1 => bounds%endc)
    call add_ground(soil%watsat_col(c0:c1, 1:nlevgrnd), soil%sucsat_col(c0:c1, 1:nlevgrnd), &
                    soil%bsw_col(c0:c1, 1:nlevgrnd), soil%hksat_col(c0:c1, 1:nlevgrnd))
    call add_in_layers('PCT_SAND', soil%cellsand_col(c0:c1, 1:nlevsoi), 'levsoi', 'veg', &
                       'percent', 'sand in the soil')
    call add_in_layers('PCT_CLAY', soil%cellclay_col(c0:c1, 1:nlevsoi), 'levsoi', 'veg', &
                       'percent', 'clay in the soil')
  end associate
end subroutine
