# landio_find_library(package header library [NAMED_BY variables...] [PROGRAM config-program])
# For a find module: defines <package>::<package>, and sets <package>_FOUND.
#
# <package>_ROOT counts first. Then the first of the environment's variables that is set decides
# alone, so that landio never has another copy than the model. Otherwise this looks in
# CMAKE_PREFIX_PATH and <package>_HINT, asks pkg-config, and looks beside the program and in the
# system's folders.
function(landio_find_library package header library)
  cmake_parse_arguments(ARG "" "PROGRAM" "NAMED_BY" ${ARGN})
  if(${package}_ROOT OR DEFINED ENV{${package}_ROOT})
    set(ARG_NAMED_BY "")
  endif()
  set(where "")
  set(advice "")
  foreach(variable ${ARG_NAMED_BY})
    set(advice "Load its module, or set ${variable} to the folder that has its include and lib.")
    if(NOT "$ENV{${variable}}" STREQUAL "")
      set(where PATHS $ENV{${variable}} NO_DEFAULT_PATH)
      set(advice "${variable} is $ENV{${variable}}, which lacks ${header} or lib${library}.")
      break()
    endif()
  endforeach()
  if(NOT where)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
      pkg_search_module(PC_${package} QUIET ${library} lib${library})
    endif()
    set(where HINTS ${${package}_HINT} ${PC_${package}_INCLUDE_DIRS} ${PC_${package}_LIBRARY_DIRS})
    if(ARG_PROGRAM)
      find_program(${package}_PROGRAM ${ARG_PROGRAM})
      get_filename_component(prefix ${${package}_PROGRAM}/../.. ABSOLUTE)
      list(APPEND where ${prefix})
    endif()
  endif()
  find_path(${package}_INCLUDE_DIR ${header} ${where} PATH_SUFFIXES include)
  find_library(${package}_LIBRARY ${library} ${where}
               PATH_SUFFIXES lib64 lib lib/${CMAKE_LIBRARY_ARCHITECTURE})

  include(FindPackageHandleStandardArgs)
  find_package_handle_standard_args(${package} REASON_FAILURE_MESSAGE "${advice}"
                                    REQUIRED_VARS ${package}_LIBRARY ${package}_INCLUDE_DIR)
  set(${package}_FOUND ${${package}_FOUND} PARENT_SCOPE)
  if(${package}_FOUND AND NOT TARGET ${package}::${package})
    add_library(${package}::${package} UNKNOWN IMPORTED)
    set_target_properties(${package}::${package} PROPERTIES
      IMPORTED_LOCATION ${${package}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${package}_INCLUDE_DIR})
  endif()
endfunction()
