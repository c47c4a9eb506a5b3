include(../support/PythonTests.cmake)

set(LANDIO_PARALLEL_BUILD "" CACHE PATH "A build with MPI and tests, to compare this one with")

add_executable(release_host ../releases/host.cpp)
target_link_libraries(release_host PRIVATE landio::landio)
target_compile_options(release_host PRIVATE -include ${PROJECT_SOURCE_DIR}/examples/one_rank/mpi.h)
landio_set_flags(release_host QUICK_BUILD)
set_target_properties(release_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

landio_add_python_test(serial test_serial.py ENVIRONMENT
  LANDIO_BUILD=${PROJECT_BINARY_DIR} LANDIO_PARALLEL_BUILD=${LANDIO_PARALLEL_BUILD}
  CMAKE=${CMAKE_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR} CC=${CMAKE_C_COMPILER}
  CXX=${CMAKE_CXX_COMPILER} FC=${CMAKE_Fortran_COMPILER})
