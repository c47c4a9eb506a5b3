!> ELM's restartvar, in each of its forms.
module landio_elm_state
  use landio_elm_requests
  use ncdio_pio, only: file_desc_t
  use shr_kind_mod, only: r8 => shr_kind_r8
  implicit none
  private
  public :: restartvar

  integer, parameter, public :: iflag_interp = 1, iflag_copy = 2, iflag_skip = 3
  integer, parameter, public :: iflag_noswitchdim = 0, iflag_switchdim = 1

  interface restartvar
    module procedure restartvar_real_0d, restartvar_real_1d, restartvar_real_2d, restartvar_layers
    module procedure restartvar_integer_0d, restartvar_integer_1d, restartvar_integer_2d
    module procedure restartvar_logical_0d, restartvar_logical_1d
  end interface

contains

  subroutine restartvar_real_0d(ncid, flag, varname, xtype, long_name, units, interpinic_flag, &
      data, readvar, comment, flag_meanings, missing_value, fill_value, imissing_value, &
      ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    real(r8), intent(inout) :: data
    real(r8) :: one(1)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data))
    one = data
    call move_reals(it, one, readvar)
    data = one(1)
  end subroutine

  subroutine restartvar_real_1d(ncid, flag, varname, xtype, dim1name, dim2name, long_name, &
      units, interpinic_flag, data, readvar, comment, flag_meanings, missing_value, fill_value, &
      imissing_value, ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: dim1name, dim2name, units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    real(r8), intent(inout) :: data(:)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data), dim1name, dim2name)
    call move_reals(it, data(:it%points), readvar)
  end subroutine

  subroutine restartvar_real_2d(ncid, flag, varname, xtype, dim1name, dim2name, long_name, &
      units, interpinic_flag, data, readvar, comment, flag_meanings, missing_value, fill_value, &
      imissing_value, ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: dim1name, dim2name, units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    real(r8), intent(inout) :: data(:, :)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data), dim1name, dim2name)
    if (present(dim2name)) then
      call move_real_layers(it, data(:it%points, :), readvar)
    else
      call move_reals(it, data(:it%points, 1), readvar)
    end if
  end subroutine

  subroutine restartvar_integer_0d(ncid, flag, varname, xtype, long_name, units, interpinic_flag, &
      data, readvar, comment, flag_meanings, missing_value, fill_value, imissing_value, &
      ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    integer, intent(inout) :: data
    integer :: one(1)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data))
    one = data
    call move_integers(it, xtype, one, readvar)
    data = one(1)
  end subroutine

  subroutine restartvar_integer_1d(ncid, flag, varname, xtype, dim1name, dim2name, long_name, &
      units, interpinic_flag, data, readvar, comment, flag_meanings, missing_value, fill_value, &
      imissing_value, ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: dim1name, dim2name, units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    integer, intent(inout) :: data(:)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data), dim1name, dim2name)
    call move_integers(it, xtype, data(:it%points), readvar)
  end subroutine

  subroutine restartvar_integer_2d(ncid, flag, varname, xtype, dim1name, dim2name, long_name, &
      units, interpinic_flag, data, readvar, comment, flag_meanings, missing_value, fill_value, &
      imissing_value, ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: dim1name, dim2name, units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    integer, intent(inout) :: data(:, :)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data), dim1name, dim2name)
    if (present(dim2name)) then
      call move_integer_layers(it, xtype, data(:it%points, :), readvar)
    else
      call move_integers(it, xtype, data(:it%points, 1), readvar)
    end if
  end subroutine

  subroutine restartvar_logical_0d(ncid, flag, varname, xtype, long_name, units, interpinic_flag, &
      data, readvar, comment, flag_meanings, missing_value, fill_value, imissing_value, &
      ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    logical, intent(inout) :: data
    logical :: one(1)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data))
    one = data
    call move_logicals(it, one, readvar)
    data = one(1)
  end subroutine

  subroutine restartvar_logical_1d(ncid, flag, varname, xtype, dim1name, dim2name, long_name, &
      units, interpinic_flag, data, readvar, comment, flag_meanings, missing_value, fill_value, &
      imissing_value, ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: dim1name, dim2name, units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    logical, intent(inout) :: data(:)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    it = request_for(flag, varname, long_name, units, shape(data), dim1name, dim2name)
    call move_logicals(it, data(:it%points), readvar)
  end subroutine

  subroutine restartvar_layers(ncid, flag, varname, xtype, dim1name, dim2name, switchdim, lowerb2, &
      upperb2, long_name, units, interpinic_flag, data, readvar, comment, flag_meanings, &
      missing_value, fill_value, imissing_value, ifill_value, flag_values, nvalid_range)
    type(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: flag, varname, long_name, interpinic_flag
    integer, intent(in) :: xtype
    logical, intent(out) :: readvar
    character(*), intent(in), optional :: units, comment, flag_meanings(:)
    real(r8), intent(in), optional :: missing_value, fill_value
    integer, intent(in), optional :: imissing_value, ifill_value, flag_values(:), nvalid_range(2)
    character(*), intent(in) :: dim1name, dim2name
    logical, intent(in) :: switchdim
    integer, intent(in), optional :: lowerb2, upperb2
    real(r8), pointer, intent(in) :: data(:, :)
    real(r8), pointer :: layers(:, :)
    type(request) :: it
    if (flag == 'define') call label(varname, interpinic_flag, comment, missing_value, fill_value, &
                                     imissing_value, ifill_value)
    layers => data(:, :)
    if (present(lowerb2) .and. present(upperb2)) layers => data(:, lowerb2:upperb2)
    it = request_for(flag, varname, long_name, units, shape(layers), dim1name, dim2name)
    it%points_last = .not. switchdim
    call move_real_layers(it, layers(:it%points, :), readvar)
  end subroutine

end module
