include(../support/PythonTests.cmake)

# A frozen source cannot follow later warnings or lint checks, so it meets neither.
function(landio_add_frozen_host release name source library)
  set(target release_${release}_${name})
  add_executable(${target} ${release}/hosts/${source})
  target_link_libraries(${target} PRIVATE ${library})
  target_compile_options(${target} PRIVATE -O0 -ffp-contract=off)
  if(LANDIO_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${LANDIO_SANITIZE} -fno-sanitize-recover=all)
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${release})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder}
    Fortran_MODULE_DIRECTORY ${folder} C_STANDARD 99 UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
endfunction()

set(has_fortran_host 0)
if(LANDIO_FORTRAN AND MPI_Fortran_HAVE_F08_MODULE)  # The frozen hosts use mpi_f08.
  set(has_fortran_host 1)
endif()

file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */jobs.yaml)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH release)
  landio_add_frozen_host(${release} cpp host.cpp landio::landio)
  landio_add_frozen_host(${release} c host.c landio::landio)
  # What a C program that was compiled then, and is never compiled again, asks of the library.
  landio_add_frozen_host(${release} c_with_old_header host.c landio::landio)
  target_include_directories(release_${release}_c_with_old_header BEFORE PRIVATE ${release}/include)
  if(has_fortran_host)
    landio_add_frozen_host(${release} fortran host.f90 landio::fortran)
  endif()
  landio_add_python_test(releases.${release} test_release.py ENVIRONMENT
    RELEASE=${CMAKE_CURRENT_SOURCE_DIR}/${release} HOSTS=${CMAKE_CURRENT_BINARY_DIR}/${release}
    HAS_FORTRAN=${has_fortran_host})
endforeach()
landio_add_python_test(releases.facts test_facts.py)
