!> The hist_* variables that the model reads from lnd_in, and its settings as landio's YAML.
module landio_host_namelist
  use landio_host_model, only: max_tapes, flag_length, model_keys, caseid, inst_suffix, nsrest, &
    nsrContinue, nsrBranch, brnch_retain_casename, rpntdir, rpntfil, single_column
  implicit none
  private
  public :: getname, host_settings

  integer, parameter, public :: max_flds = 2500, max_namlen = 64

  logical, public :: hist_empty_htapes = .false., hist_all_fields = .false.
  logical, public :: hist_dov2xy(max_tapes) = .true.
  integer, public :: hist_nhtfrq(max_tapes) = [0, spread(-24, 1, max_tapes - 1)]
  integer, public :: hist_mfilt(max_tapes) = [1, spread(30, 1, max_tapes - 1)]
  integer, public :: hist_ndens(max_tapes) = 2
  character(flag_length), public :: hist_avgflag_pertape(max_tapes) = ''
  character(max_namlen), public :: hist_type1d_pertape(max_tapes) = ''
  character(max_namlen + 2), dimension(max_flds), public :: &
    hist_fincl1 = '', hist_fincl2 = '', hist_fincl3 = '', hist_fincl4 = '', hist_fincl5 = '', &
    hist_fincl6 = '', hist_fincl7 = '', hist_fincl8 = '', hist_fincl9 = '', hist_fincl10 = '', &
    hist_fexcl1 = '', hist_fexcl2 = '', hist_fexcl3 = '', hist_fexcl4 = '', hist_fexcl5 = '', &
    hist_fexcl6 = '', hist_fexcl7 = '', hist_fexcl8 = '', hist_fexcl9 = '', hist_fexcl10 = ''

contains

  !> An entry of a list of fields, without its flag.
  elemental character(max_namlen) function getname(inname)
    character(*), intent(in) :: inname
    getname = inname(:index(inname//':', ':') - 1)
  end function

  !> `restart` is the file that a startup or branch run begins from, or blank.
  function host_settings(restart, interpolates) result(yaml)
    character(*), intent(in) :: restart
    logical, intent(in) :: interpolates
    character(:), allocatable :: yaml

    yaml = model_keys()
    call set('workflow', 'cime')
    call set('caseid', quoted(caseid))
    call set('inst_suffix', quoted(inst_suffix))
    call set('rpntdir', quoted(rpntdir))
    call set('rpntfil', quoted(rpntfil))
    call set('restart_option', 'none')
    call set('restart_at_end', 'false')
    call set('brnch_retain_casename', logicals([brnch_retain_casename]))
    call set('start_type', trim(merge('branch  ', merge('continue', 'startup ', &
                                      nsrest == nsrContinue), nsrest == nsrBranch)))
    call set('finidat', quoted(restart(:merge(0, len(restart), nsrest == nsrBranch))))
    call set('use_init_interp', logicals([interpolates]))
    call set('single_column', logicals([single_column]))
    call set('finidat_interp_source', quoted(''))
    call set('finidat_interp_dest', quoted(''))
    call set('nrevsn', quoted(restart(:merge(len(restart), 0, nsrest == nsrBranch))))

    call set('hist_empty_htapes', logicals([hist_empty_htapes]))
    call set('hist_all_fields', logicals([hist_all_fields]))
    call set('hist_nhtfrq', '['//integers(hist_nhtfrq)//']')
    call set('hist_mfilt', '['//integers(hist_mfilt)//']')
    call set('hist_ndens', '['//integers(merge(1, 2, hist_ndens == 1))//']')
    call set('hist_dov2xy', '['//logicals(hist_dov2xy)//']')
    call set('hist_avgflag_pertape', '['//texts(hist_avgflag_pertape)//']')
    call set('hist_type1d_pertape', '['//texts(hist_type1d_pertape)//']')
    call set_fields('1', hist_fincl1, hist_fexcl1)
    call set_fields('2', hist_fincl2, hist_fexcl2)
    call set_fields('3', hist_fincl3, hist_fexcl3)
    call set_fields('4', hist_fincl4, hist_fexcl4)
    call set_fields('5', hist_fincl5, hist_fexcl5)
    call set_fields('6', hist_fincl6, hist_fexcl6)
    call set_fields('7', hist_fincl7, hist_fexcl7)
    call set_fields('8', hist_fincl8, hist_fexcl8)
    call set_fields('9', hist_fincl9, hist_fexcl9)
    call set_fields('10', hist_fincl10, hist_fexcl10)

  contains

    subroutine set(key, value)
      character(*), intent(in) :: key, value
      yaml = yaml//key//': '//value//new_line('a')
    end subroutine

    subroutine set_fields(tape, included, excluded)
      character(*), intent(in) :: tape, included(:), excluded(:)
      call set('hist_fincl'//tape, '['//texts(pack(included, counts(included)))//']')
      call set('hist_fexcl'//tape, '['//texts(pack(excluded, counts(excluded)))//']')
    end subroutine

  end function

  !> For the model a blank ends the list, and only the first entry of a name counts.
  function counts(entries)
    character(*), intent(in) :: entries(:)
    logical :: counts(size(entries))
    character(max_namlen), allocatable :: names(:)
    integer :: i
    allocate (names, source=getname(entries))
    counts = .false.
    do i = 1, size(entries)
      if (entries(i) == '') exit
      counts(i) = all(names(:i - 1) /= names(i))
    end do
  end function

  function quoted(text)
    character(*), intent(in) :: text
    character(:), allocatable :: quoted
    integer :: i
    quoted = "'"
    do i = 1, len_trim(text)
      quoted = quoted//text(i:i)
      if (text(i:i) == "'") quoted = quoted//"'"
    end do
    quoted = quoted//"'"
  end function

  function texts(values) result(list)
    character(*), intent(in) :: values(:)
    character(:), allocatable :: list
    integer :: i
    list = ''
    do i = 1, size(values)
      list = list//quoted(values(i))//', '
    end do
  end function

  function integers(values) result(list)
    integer, intent(in) :: values(:)
    character(13*size(values)) :: list
    write (list, '(*(i0, :, ", "))') values
  end function

  function logicals(values) result(list)
    logical, intent(in) :: values(:)
    character(3*size(values)) :: list
    write (list, '(*(l1, :, ", "))') values
  end function

end module
