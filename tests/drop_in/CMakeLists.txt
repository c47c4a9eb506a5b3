include(../support/PythonTests.cmake)

if(LANDIO_FORTRAN AND NOT LANDIO_SANITIZE)
  foreach(model elm ctsm)
    landio_add_python_test(${model} test_${model}.py ENVIRONMENT MPIFC=${MPI_Fortran_COMPILER}
                           FORTRAN_COMPILER_ID=${CMAKE_Fortran_COMPILER_ID})
  endforeach()
endif()
