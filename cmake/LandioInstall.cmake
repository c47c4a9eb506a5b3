# A relocatable tree: installed files name each other only by relative paths.
include(CMakePackageConfigHelpers)
include(${PROJECT_SOURCE_DIR}/tools/model_setup/HostLinking.cmake)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/landio)
set(module_dir ${CMAKE_INSTALL_LIBDIR}/${module_subdir})
set(staging ${PROJECT_BINARY_DIR}/package)

install(TARGETS landio EXPORT landio INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/ api/include/ TYPE INCLUDE)
set_target_properties(landio PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "${landio_run_paths}")

if(LANDIO_FORTRAN)
  install(TARGETS landio_fortran EXPORT landio_fortran INCLUDES DESTINATION ${module_dir})
  install(DIRECTORY $<TARGET_PROPERTY:landio_fortran,Fortran_MODULE_DIRECTORY>/
          DESTINATION ${module_dir})
  install(EXPORT landio_fortran NAMESPACE landio:: FILE landio-fortran-targets.cmake
          DESTINATION ${package_dir})
endif()

foreach(program landio_tool landio-demo)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES
      INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "${landio_run_paths}")
    if(BUILD_SHARED_LIBS)
      set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib})
    endif()
    install(TARGETS ${program})
  endif()
endforeach()

set(examples_dir ${CMAKE_INSTALL_DATADIR}/landio/examples)
install(DIRECTORY examples/ DESTINATION ${examples_dir}
        FILES_MATCHING REGEX "\\.(yaml|json|csv|f90)$" PATTERN one_rank EXCLUDE)
install(FILES examples/coupled/CMakeLists.txt DESTINATION ${examples_dir}/coupled)
install(PROGRAMS examples/plot.py DESTINATION ${examples_dir})

# The CMake package.
if(landio_pnetcdf)
  cmake_path(GET PnetCDF_INCLUDE_DIR PARENT_PATH pnetcdf_prefix)
endif()
cmake_path(GET NetCDF_INCLUDE_DIR PARENT_PATH netcdf_prefix)
cmake_path(GET Deflate_INCLUDE_DIR PARENT_PATH deflate_prefix)
cmake_path(GET Isal_INCLUDE_DIR PARENT_PATH isal_prefix)
configure_file(cmake/landio-config.cmake.in ${staging}/landio-config.cmake @ONLY)
write_basic_package_version_file(${staging}/landio-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(EXPORT landio NAMESPACE landio:: FILE landio-targets.cmake DESTINATION ${package_dir})
install(FILES ${staging}/landio-config.cmake ${staging}/landio-config-version.cmake
              cmake/FindDeflate.cmake cmake/FindNetCDF.cmake cmake/FindPnetCDF.cmake
              cmake/FindIsal.cmake cmake/LandioFindLibrary.cmake
        DESTINATION ${package_dir})

# pkg-config. MPI comes from the host's compiler wrapper.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM landio_definitions PREPEND -D OUTPUT_VARIABLE pc_definitions)
list(JOIN pc_definitions " " pc_definitions)
list(JOIN host_libraries " " pc_libs)
set(pc_files landio.pc)
if(LANDIO_FORTRAN)
  list(APPEND pc_files landio-fortran.pc)
endif()
foreach(file ${pc_files})
  configure_file(cmake/${file}.in ${staging}/${file}.in @ONLY)
  file(GENERATE OUTPUT ${staging}/$<CONFIG>/${file} INPUT ${staging}/${file}.in)
  install(FILES ${staging}/$<CONFIG>/${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(is_top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "landio" CACHE STRING "The .deb's maintainer, as Name <address>")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS mpi-default-dev mpi-default-bin libpnetcdf-dev
         libnetcdf-dev libdeflate-dev libisal-dev libfmt-dev libyaml-cpp-dev)
  include(CPack)
endif()
