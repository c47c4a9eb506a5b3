@with_pio_macro@

!> Stands in for ncdio_pio where the model uses it on a restart file. A run has one such file open
!> at a time, so the handle is not looked at. While CTSM interpolates, its files are PIO's own.
module landio_nc
  use, intrinsic :: iso_fortran_env, only: int64
  use landio
  use landio_host_model, only: nameCohort, finidat_interp_source, all_ranks_read_pointer
  use landio_host_recorder
  use landio_host_subgrid, only: level_named
  use landio_io, only: ncd_putatt
  use fileutils, only: getavu, relavu, open_file => opnfil
  use ncdio_pio, only: file_desc_t, var_desc_t, ncd_global, ncd_double, ncd_int, ncd_log
#if @interpolates_itself@
  use ncdio_pio, only: ncd_inqnatts, ncd_inqattname, pio_createfile => ncd_pio_createfile, &
    pio_enddef => ncd_enddef, pio_closefile => ncd_pio_closefile, pio_defdim => ncd_defdim, &
    pio_check_att => check_att, pio_getatt => ncd_getatt
#endif
  use shr_kind_mod, only: r8 => shr_kind_r8
  use shr_mpi_mod, only: shr_mpi_bcast
  use spmdMod, only: mpicom
  implicit none
  private
  public :: file_desc_t, var_desc_t, ncd_global, ncd_double, ncd_int, ncd_log, getavu, relavu, opnfil
  public :: ncd_pio_openfile, ncd_pio_createfile, ncd_enddef, ncd_pio_closefile
  public :: ncd_defdim, ncd_defvar, ncd_putatt, ncd_io, ncd_getatt, ncd_inqvdlen
  public :: check_dim, check_dim_size, check_att, find_var_on_file, has_name
#if @interpolates_itself@
  public :: ncd_inqnatts, ncd_inqattname
#endif

  interface ncd_getatt
    module procedure get_text, get_integer
  end interface

  interface check_dim  ! ELM's name for it.
    module procedure check_dim_size
  end interface

  interface ncd_io
    module procedure move_reals, read_integer
  end interface

  !> The axis of a dimension, or of a variable that ncd_defvar has defined.
  type :: named_axis
    character(128) :: name
    type(landio_axis) :: axis
  end type

  type(named_axis), allocatable :: known_axes(:)
  logical :: is_open = .false., is_writing = .false.

contains

  !> The model opens its pointer file with this. A continue run reads it, and landio does so first
  !> if it can, for the sake of its messages. After a restart the model would rewrite it in place,
  !> where landio has already replaced it atomically, so that goes to a scratch file.
  subroutine opnfil(locfn, iun, form)
    character(*), intent(in) :: locfn, form
    integer, intent(in) :: iun
    if (is_started .or. is_interpolating) then
      open (iun, status='scratch')
    else
      if (all_ranks_read_pointer) call create_recorder('')
      call open_file(locfn, iun, form)
    end if
  end subroutine

  !> The model opens its restart for the clock, and again for the state. It stays open for both.
  subroutine ncd_pio_openfile(file, fname, mode)
    class(file_desc_t), intent(inout) :: file
    character(*), intent(in) :: fname
    integer, intent(in) :: mode
    is_interpolating = .false.
    if (is_open) return
    call create_recorder(fname)
    call io%open_restart(stat, errmsg)
    call check()
    is_open = .true.
  end subroutine

  !> Before the start, the model writes only its cold values, for initInterp. Where that is
  !> landio's, it keeps copies of them.
  subroutine ncd_pio_createfile(file, fname)
    class(file_desc_t), intent(inout) :: file
    character(*), intent(in) :: fname
    known_axes = [named_axis ::]
    is_writing = is_started
    if (is_started) return
    if (fname == '') call refuse('finidat_interp_dest is blank; name a file for the result')
    is_interpolating = .true.
    WITH_PIO(pio_createfile(file, fname))
    call create_recorder(finidat_interp_source)
    call io%open_restart(stat, errmsg)
    call check()
  end subroutine

  subroutine ncd_enddef(ncid)
    class(file_desc_t), intent(inout) :: ncid
    WITH_PIO(pio_enddef(ncid))
    if (is_interpolating) return
    call io%begin_restart(stat, errmsg)
    call check()
  end subroutine

  subroutine ncd_pio_closefile(file)
    class(file_desc_t), intent(inout) :: file
    WITH_PIO(pio_closefile(file))
    if (.not. is_writing) return
    is_writing = .false.
    call io%write_restart(stat=stat, errmsg=errmsg)
    call check()
    if (closes_after_restart) call close_recorder()
  end subroutine

  subroutine ncd_defdim(ncid, attrib, value, dimid)
    class(file_desc_t), intent(in) :: ncid
    character(*), intent(in) :: attrib
    integer, intent(in) :: value
    integer, intent(out) :: dimid
    WITH_PIO(pio_defdim(ncid, attrib, value, dimid))
    dimid = 0
    if (level_named(attrib) /= landio_global .or. attrib == nameCohort .or. value < 1) return
    known_axes = [known_axes, named_axis(attrib, io%add_axis(attrib, value))]
  end subroutine

  type(landio_axis) function axis_of(name) result(axis)
    character(*), intent(in) :: name
    integer :: i
    do i = 1, size(known_axes)
      axis = known_axes(i)%axis
      if (known_axes(i)%name == name) return
    end do
    call refuse(trim(name)//' is no global dimension or variable of the restart; use restartvar')
  end function

  !> For reals that belong to no point, such as the budgets.
  subroutine ncd_defvar(ncid, varname, xtype, dim1name, long_name, units)
    class(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: varname, dim1name
    integer, intent(in) :: xtype
    character(*), intent(in), optional :: long_name, units
    type(landio_axis) :: axis
    axis = axis_of(dim1name)
    known_axes = [known_axes, named_axis(varname, axis)]
    call io%set_attribute(trim(varname)//':interpinic_flag', 'skip')
    call io%put(varname, landio_global, spread(0.0_r8, 1, axis%size), [axis], units=units, &
                long_name=long_name, shape_only=.true.)
  end subroutine

  subroutine move_reals(varname, data, flag, ncid, readvar)
    character(*), intent(in) :: varname, flag
    real(r8), intent(inout) :: data(:)
    class(file_desc_t), intent(inout) :: ncid
    logical, intent(out), optional :: readvar
    logical :: found
    found = .false.
    if (flag == 'read') then
      call io%get(varname, landio_global, data, found, [landio_axis(size=size(data))], &
                  stat=stat, errmsg=errmsg)
      call check()
      if (.not. (found .or. present(readvar))) data = 0  ! The caller will use it regardless.
    else
      call shr_mpi_bcast(data, mpicom)  ! Only the first rank keeps some of the budgets.
      call io%put(varname, landio_global, data, [axis_of(varname)])
    end if
    if (present(readvar)) readvar = found
  end subroutine

  subroutine read_integer(varname, data, flag, ncid, readvar)
    character(*), intent(in) :: varname, flag
    integer, intent(inout) :: data
    class(file_desc_t), intent(inout) :: ncid
    logical, intent(out) :: readvar
    if (flag /= 'read') call refuse('ncd_io cannot write '//trim(varname)//'; use restartvar')
    call io%get(varname, landio_global, data, readvar, stat=stat, errmsg=errmsg)
    call check()
  end subroutine

  subroutine check_att(ncid, varid, attrib, att_found)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid
    character(*), intent(in) :: attrib
    logical, intent(out) :: att_found
    character(:), allocatable :: text
    WITH_PIO(pio_check_att(ncid, varid, attrib, att_found))
    call io%restart_attribute(attrib, text)
    att_found = allocated(text)
  end subroutine

  subroutine get_text(ncid, varid, attrib, value)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid
    character(*), intent(in) :: attrib
    character(*), intent(out) :: value
    character(:), allocatable :: text
    call io%restart_attribute(attrib, text)
    if (.not. allocated(text)) &
      call refuse('the restart lacks the attribute '//trim(attrib)//'; add it with ncatted')
    value = text
  end subroutine

  subroutine get_integer(ncid, varid, attrib, value)
    class(file_desc_t), intent(inout) :: ncid
    integer, intent(in) :: varid
    character(*), intent(in) :: attrib
    integer, intent(out) :: value
    character(64) :: text
    integer :: status
    WITH_PIO(pio_getatt(ncid, varid, attrib, value))
    call get_text(ncid, varid, attrib, text)
    read (text, *, iostat=status) value
    if (status /= 0) call refuse("the restart's "//trim(attrib)//' is no integer; mend it with ncatted')
  end subroutine

  !> Whether the restart has such a variable or dimension.
  logical function has_name(name)
    character(*), intent(in) :: name
    integer(int64), allocatable :: lengths(:)
    call io%restart_shape(name, lengths)
    has_name = allocated(lengths)
  end function

  !> The first of the names, with colons between them, that the restart has, or else the last.
  subroutine find_var_on_file(ncid, varname_list, is_dim, varname_on_file)
    class(file_desc_t), intent(inout) :: ncid
    character(*), intent(in) :: varname_list
    logical, intent(in) :: is_dim
    character(*), intent(out) :: varname_on_file
    integer :: first, length
    first = 1
    do while (first <= len_trim(varname_list))
      length = index(varname_list(first:)//':', ':') - 1
      varname_on_file = varname_list(first:first + length - 1)
      if (has_name(varname_on_file)) return
      first = first + length + 1
    end do
  end subroutine

  subroutine ncd_inqvdlen(ncid, varname, dimnum, dlen, err_code)
    class(file_desc_t), intent(in) :: ncid
    character(*), intent(in) :: varname
    integer, intent(in) :: dimnum
    integer, intent(out) :: dlen, err_code
    integer(int64), allocatable :: lengths(:)
    dlen = -1
    call io%restart_shape(varname, lengths)
    if (allocated(lengths)) then
      if (dimnum >= 1 .and. dimnum <= size(lengths)) dlen = int(lengths(dimnum))
    end if
    err_code = merge(1, 0, dlen < 0)
  end subroutine

  subroutine check_dim_size(ncid, dimname, value, msg)
    class(file_desc_t), intent(in) :: ncid
    character(*), intent(in) :: dimname
    integer, intent(in) :: value
    character(*), intent(in), optional :: msg
    integer :: length, absent
    call ncd_inqvdlen(ncid, dimname, 1, length, absent)
    if (max(length, 0) == value) return
    write (errmsg, '(3a, i0, a, i0, a)') 'dimension ', trim(dimname), ' has length ', &
      max(length, 0), ' in the restart and ', value, ' in this run; use a restart of this set-up'
    if (present(msg)) errmsg = trim(errmsg)//'. '//msg
    call refuse(trim(errmsg))
  end subroutine

end module
