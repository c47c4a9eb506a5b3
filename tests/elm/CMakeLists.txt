include(../support/PythonTests.cmake)

if(LANDIO_FORTRAN AND NOT LANDIO_SANITIZE)
  landio_add_python_test(elm test_elm.py
    ENVIRONMENT MPIFC=${MPI_Fortran_COMPILER} FORTRAN_COMPILER_ID=${CMAKE_Fortran_COMPILER_ID})
endif()
