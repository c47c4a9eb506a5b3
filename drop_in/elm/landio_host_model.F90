!> ELM's names, namelist and subgrid, as the shared modules know them.
module landio_host_model
  use landio
  use decompMod, only: bounds_type, get_proc_bounds, get_proc_global, ldecomp
  use elm_varcon, only: spval, ispval, zsoi, zisoi, zlak, dzlak, nameg, namet, namel, namec, &
    namep, nameCohort
  use elm_varctl, only: iulog, nsrest, nsrStartup, nsrContinue, nsrBranch, caseid, inst_suffix, &
    brnch_retain_casename, rpntdir, rpntfil, finidat, finidat_interp_source, fsurdat, paramfile, &
    source, version, username, hostname, single_column, use_fates, &
    use_vertsoilc, use_extrasnowlayers
  use elm_varpar, only: nlevgrnd, nlevsoi, nlevurb, nlevlak, nlevsno, nlevdecomp_full, &
    nlevtrc_full, numrad, nmonth, nvegwcs, natpft_size, cft_lb, cft_size, &
    ice_classes => maxpatch_glcmec
  use landunit_varcon, only: landunit_names, istcrop, ice_with_classes => istice_mec
  use pftvarcon, only: pftname
  use GridcellType, only: grc => grc_pp
  use TopounitType, only: top_pp
  use LandunitType, only: lun => lun_pp
  use ColumnType, only: col => col_pp
  use VegetationType, only: patch => veg_pp
  implicit none

  integer, parameter :: max_tapes = 6, flag_length = 1
  logical, parameter :: all_ranks_read_pointer = .true., branch_needs_all_state = .false.
  character(16), parameter :: level_names(landio_gridcell:landio_pft) = &
    [character(16) :: nameg, namet, namel, namec, namep]
  character(8), parameter :: axis_names(*) = [character(8) :: 'levgrnd', 'levsoi', 'levurb', &
    'levlak', 'levsno', 'levdcmp', 'levtrc', 'numrad', 'month', 'nvegwcs', 'ltype', 'natpft', &
    'cft', 'glc_nec', 'elevclas']

  ! For E3SM 3.0, which lacks these. Later versions hide them with their own.
  logical, parameter, private :: use_polygonal_tundra = .true.
  integer, parameter, private :: max_non_poly_lunit = 0

contains

  function axis_sizes() result(sizes)
    integer :: sizes(size(axis_names))
    sizes = [nlevgrnd, nlevsoi, nlevurb, nlevlak, nlevsno, nlevdecomp_full, nlevtrc_full, numrad, &
             nmonth, nvegwcs, landunit_types(), natpft_size, cft_size, ice_classes, &
             merge(ice_classes + 1, 0, ice_classes > 0)]
  end function

  integer function landunit_types()
    use elm_varctl
    use landunit_varcon
    landunit_types = merge(max_lunit, max_non_poly_lunit, use_polygonal_tundra)
  end function

  logical function decomposes_in_layers()
    decomposes_in_layers = use_vertsoilc
  end function

  !> Lines of landio's YAML.
  function model_keys() result(yaml)
    character(:), allocatable :: yaml
    yaml = 'conventions: elm'//new_line('a')//'component: elm'//new_line('a')
    if (use_extrasnowlayers) yaml = yaml//'hist_layers: front'//new_line('a')
  end function

  !> Of each level on this rank.
  subroutine count_points(bounds, own, with_ghosts)
    type(bounds_type), intent(in) :: bounds
    integer, intent(out), dimension(5) :: own, with_ghosts
    associate (before => [bounds%begg, bounds%begt, bounds%begl, bounds%begc, bounds%begp] - 1)
      own = [bounds%endg, bounds%endt, bounds%endl, bounds%endc, bounds%endp] - before
      with_ghosts = [bounds%endg_all, bounds%endt_all, bounds%endl_all, bounds%endc_all, &
                     bounds%endp_all] - before
    end associate
  end subroutine

  function cell_ids(bounds)
    type(bounds_type), intent(in) :: bounds
    integer, allocatable :: cell_ids(:)
    cell_ids = ldecomp%gdc2glo(bounds%begg:bounds%endg)
  end function

  subroutine add_levels_above_columns(io, bounds)
    type(landio_recorder), intent(in) :: io
    type(bounds_type), intent(in) :: bounds
    associate (t0 => bounds%begt, t1 => bounds%endt, l0 => bounds%begl, l1 => bounds%endl)
      call io%add_level(landio_topounit, top_pp%gridcell(t0:t1), top_pp%wtgcell(t0:t1), &
                        active=top_pp%active(t0:t1), first_index=bounds%begg)
      call io%add_level(landio_landunit, lun%topounit(l0:l1), lun%wttopounit(l0:l1), &
                        lun%itype(l0:l1), lun%active(l0:l1), lun%wtgcell(l0:l1), t0)
    end associate
  end subroutine

  logical function changes_types(level)
    integer, intent(in) :: level
    changes_types = .false.
  end function

  function cohorts_in_cells(bounds) result(counts)
    type(bounds_type), intent(in) :: bounds
    integer, allocatable :: counts(:)
    integer :: cells, slots
    call get_proc_global(ng=cells, nCohorts=slots)
    counts = spread(slots/cells, 1, bounds%endg - bounds%begg + 1)
  end function

  elemental logical function has_ice_classes(landunit)
    integer, intent(in) :: landunit
    has_ice_classes = lun%glcmecpoi(landunit)
  end function

  !> The two likeliest levels of an array whose call names that one. A few calls are wrong.
  function likeliest_levels(name, named) result(levels)
    character(*), intent(in) :: name
    integer, intent(in) :: named
    integer :: levels(2)
    logical :: is_wood_product
    is_wood_product = index(name, 'PROD10') > 0
    levels = named
    if (is_wood_product .and. index(name, '_GRC') > 0) levels(1) = landio_gridcell
    if ((is_wood_product .and. index(name, '_PATCH') > 0) .or. name == 'PLANTN_BUFFER' .or. &
        name == 'PLANTP_BUFFER' .or. name == 'pfts1d_topoglc') levels(1) = landio_pft
    if (name == 'RH') levels(2) = landio_topounit  ! With one topounit, it is as ELM has it.
  end function

end module
