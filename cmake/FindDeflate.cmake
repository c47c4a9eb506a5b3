# Defines Deflate::Deflate, for libdeflate. Looks under Deflate_ROOT first, then asks pkg-config.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PC_Deflate QUIET libdeflate)
endif()
find_path(Deflate_INCLUDE_DIR libdeflate.h HINTS ${PC_Deflate_INCLUDE_DIRS})
find_library(Deflate_LIBRARY deflate HINTS ${PC_Deflate_LIBRARY_DIRS})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Deflate REQUIRED_VARS Deflate_LIBRARY Deflate_INCLUDE_DIR)
if(Deflate_FOUND AND NOT TARGET Deflate::Deflate)
  add_library(Deflate::Deflate UNKNOWN IMPORTED)
  set_target_properties(Deflate::Deflate PROPERTIES
    IMPORTED_LOCATION ${Deflate_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Deflate_INCLUDE_DIR})
endif()
