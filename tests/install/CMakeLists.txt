include(../support/PythonTests.cmake)

if(NOT LANDIO_INSTALL)
  return()
endif()

set(environment LANDIO_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND}
    CMAKE_GENERATOR=${CMAKE_GENERATOR} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
    MPICC=${MPI_C_COMPILER} MPICXX=${MPI_CXX_COMPILER})
if(LANDIO_FORTRAN)
  list(APPEND environment FC=${CMAKE_Fortran_COMPILER} MPIFC=${MPI_Fortran_COMPILER})
else()
  list(APPEND environment MPIFC=)
endif()
landio_add_python_test(install test_install.py TIMEOUT 600 ENVIRONMENT ${environment})
landio_add_python_test(install.finding test_finding.py ENVIRONMENT ${environment})
landio_add_python_test(install.setup test_setup.py)
