!> landio's Fortran interface. The other modules of this folder are not for hosts.
module landio
  use landio_values
  use landio_configs, only: landio_config, landio_config_from_file, landio_config_from_text, &
    landio_resume_point
  use landio_recorders, only: landio_recorder, landio_version
  implicit none
end module
