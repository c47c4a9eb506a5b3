# Defines NetCDF::NetCDF. Looks under NetCDF_ROOT first, then asks pkg-config.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PC_NetCDF QUIET netcdf)
endif()
find_path(NetCDF_INCLUDE_DIR netcdf.h HINTS ${PC_NetCDF_INCLUDE_DIRS})
find_library(NetCDF_LIBRARY netcdf HINTS ${PC_NetCDF_LIBRARY_DIRS})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(NetCDF REQUIRED_VARS NetCDF_LIBRARY NetCDF_INCLUDE_DIR)
if(NetCDF_FOUND AND NOT TARGET NetCDF::NetCDF)
  add_library(NetCDF::NetCDF UNKNOWN IMPORTED)
  set_target_properties(NetCDF::NetCDF PROPERTIES
    IMPORTED_LOCATION ${NetCDF_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${NetCDF_INCLUDE_DIR})
endif()
