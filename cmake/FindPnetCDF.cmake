# Defines PnetCDF::PnetCDF. Looks under PnetCDF_ROOT first, then asks pkg-config.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PC_PnetCDF QUIET pnetcdf)
endif()
find_path(PnetCDF_INCLUDE_DIR pnetcdf.h HINTS ${PC_PnetCDF_INCLUDE_DIRS})
find_library(PnetCDF_LIBRARY pnetcdf HINTS ${PC_PnetCDF_LIBRARY_DIRS})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(PnetCDF REQUIRED_VARS PnetCDF_LIBRARY PnetCDF_INCLUDE_DIR)
if(PnetCDF_FOUND AND NOT TARGET PnetCDF::PnetCDF)
  add_library(PnetCDF::PnetCDF UNKNOWN IMPORTED)
  set_target_properties(PnetCDF::PnetCDF PROPERTIES
    IMPORTED_LOCATION ${PnetCDF_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${PnetCDF_INCLUDE_DIR})
  # PnetCDF builds a static library by default, which MPI must follow on the link line.
  target_link_libraries(PnetCDF::PnetCDF INTERFACE MPI::MPI_CXX)
endif()
