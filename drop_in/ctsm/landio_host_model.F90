!> CTSM's names, namelist and subgrid, as the shared modules know them.
module landio_host_model
  use landio
  use clm_varcon, only: spval, ispval, zsoi, zisoi, zlak, dzlak, nameg, namel, namec, namep, &
    nameCohort
  use clm_varctl, only: iulog, nsrest, nsrStartup, nsrContinue, nsrBranch, caseid, inst_suffix, &
    brnch_retain_casename, rpntdir, rpntfil, finidat, finidat_interp_source, fsurdat, paramfile, &
    source, version, username, hostname, single_column, use_fates, &
    compname, hist_fields_list_file
  use clm_varpar, only: nlevgrnd, nlevsoi, nlevurb, nlevmaxurbgrnd, nlevlak, nlevsno, &
    nlevdecomp_full, nlevcan, numrad, nvegwcs, natpft_size, cft_lb, cft_size, mxsowings, &
    mxharvests, ice_classes => maxpatch_glc
  use decompMod, only: bounds_type, get_proc_bounds, gindex_global
  use dynSubgridControlMod, only: run_has_transient_landcover, get_vars_1dwt_w_time
  use landunit_varcon, only: landunit_names, max_lunit, istsoil, istcrop, ice_with_classes => istice
  use pftconMod, only: pftname
  use SoilBiogeochemDecompCascadeConType, only: decomp_method, no_soil_decomp
  use GridcellType, only: grc
  use LandunitType, only: lun
  use ColumnType, only: col
  use PatchType, only: patch
  implicit none

  integer, parameter :: max_tapes = 10, flag_length = 10
  logical, parameter :: all_ranks_read_pointer = .false., branch_needs_all_state = .true.
  character(16), parameter :: level_names(landio_gridcell:landio_pft) = &
    [character(16) :: nameg, '', namel, namec, namep]
  character(13), parameter :: axis_names(*) = [character(13) :: 'levgrnd', 'levsoi', 'levurb', &
    'levmaxurbgrnd', 'levlak', 'numrad', 'levsno', 'ltype', 'nlevcan', 'nvegwcs', 'mxsowings', &
    'mxharvests', 'natpft', 'cft', 'glc_nec', 'elevclas', 'levdcmp']

  interface
    subroutine landio_host_date(stamp)
      character(16), intent(out) :: stamp
    end subroutine
  end interface

contains

  function axis_sizes() result(sizes)
    integer :: sizes(size(axis_names))
    sizes = [nlevgrnd, nlevsoi, nlevurb, nlevmaxurbgrnd, nlevlak, numrad, nlevsno, max_lunit, &
             nlevcan, nvegwcs, mxsowings, mxharvests, natpft_size, cft_size, ice_classes, &
             ice_classes + 1, nlevdecomp_full]
  end function

  integer function landunit_types()
    landunit_types = max_lunit
  end function

  logical function decomposes_in_layers()
    decomposes_in_layers = decomp_method /= no_soil_decomp
  end function

  !> Lines of landio's YAML.
  function model_keys() result(yaml)
    character(:), allocatable :: yaml
    character(*), parameter :: nl = new_line('a')
    character(16) :: drivers_date
    yaml = 'conventions: ctsm'//nl//'component: '//trim(compname)//nl
    if (hist_fields_list_file) yaml = yaml//'hist_fields_list_file: true'//nl
    if (any([run_has_transient_landcover(), get_vars_1dwt_w_time()])) &
      yaml = yaml//'vars_1dwt_w_time: true'//nl
    if (nsrest /= nsrContinue) return
    call landio_host_date(drivers_date)
    yaml = yaml//'resume_date: '//drivers_date//nl
  end function

  !> Of each level on this rank. There are no topounits.
  subroutine count_points(bounds, own, with_ghosts)
    type(bounds_type), intent(in) :: bounds
    integer, intent(out), dimension(5) :: own, with_ghosts
    own = [bounds%endg - bounds%begg, -2, bounds%endl - bounds%begl, bounds%endc - bounds%begc, &
           bounds%endp - bounds%begp] + 1
    with_ghosts = own
  end subroutine

  function cell_ids(bounds)
    type(bounds_type), intent(in) :: bounds
    integer, allocatable :: cell_ids(:)
    cell_ids = gindex_global(:bounds%endg - bounds%begg + 1)
  end function

  subroutine add_levels_above_columns(io, bounds)
    type(landio_recorder), intent(in) :: io
    type(bounds_type), intent(in) :: bounds
    associate (l0 => bounds%begl, l1 => bounds%endl)
      call io%add_level(landio_landunit, lun%gridcell(l0:l1), lun%wtgcell(l0:l1), &
                        lun%itype(l0:l1), lun%active(l0:l1), lun%wtgcell(l0:l1), bounds%begg)
    end associate
  end subroutine

  !> A glacier's column may follow the atmosphere's height, and FATES clears its patches' types.
  logical function changes_types(level)
    integer, intent(in) :: level
    changes_types = level == landio_column .or. use_fates
  end function

  !> Each column of soil has equally many, and a cell with hillslopes has several such columns.
  function cohorts_in_cells(bounds) result(counts)
    type(bounds_type), intent(in) :: bounds
    integer, allocatable :: counts(:)
    integer :: c, cell
    allocate (counts(bounds%endg - bounds%begg + 1), source=0)
    do c = bounds%begc, bounds%endc
      cell = lun%gridcell(col%landunit(c)) - bounds%begg + 1
      if (lun%itype(col%landunit(c)) == istsoil) counts(cell) = counts(cell) + 1
    end do
    counts = counts*((bounds%endCohort - bounds%begCohort + 1)/max(sum(counts), 1))
  end function

  elemental logical function has_ice_classes(landunit)
    integer, intent(in) :: landunit
    has_ice_classes = lun%glcpoi(landunit)
  end function

  !> The two likeliest levels of an array whose call names that one. No call is known to be wrong.
  function likeliest_levels(name, named) result(levels)
    character(*), intent(in) :: name
    integer, intent(in) :: named
    integer :: levels(2)
    levels = named
  end function

end module
