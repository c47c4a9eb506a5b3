# How a host finds and links landio, for both the pkg-config files and `landio elm-setup`.
include(GNUInstallDirs)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
# Module files suit one compiler only, so they sit beside the libraries.
set(module_subdir landio/fortran)

# What follows -llandio. MPI comes from the host's compiler wrapper.
set(host_libraries "")
get_target_property(library_type landio TYPE)
if(library_type STREQUAL "STATIC_LIBRARY")
  foreach(library ${landio_libraries})
    list(APPEND host_libraries $<TARGET_LINKER_FILE:${library}>)
  endforeach()
  list(TRANSFORM landio_run_paths PREPEND -Wl,-rpath, OUTPUT_VARIABLE run_paths)
  list(APPEND host_libraries ${NetCDF_DEPENDENCIES} ${run_paths})
  # What a C or Fortran compiler would not link by itself.
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  list(TRANSFORM runtime PREPEND -l REGEX "^[^/-]")
  separate_arguments(openmp_flags UNIX_COMMAND "${OpenMP_CXX_FLAGS}")
  list(APPEND host_libraries ${runtime} ${openmp_flags} ${CMAKE_THREAD_LIBS_INIT})
endif()
if(LANDIO_SANITIZE)
  list(APPEND host_libraries -fsanitize=${LANDIO_SANITIZE})
endif()
