include(${CMAKE_CURRENT_LIST_DIR}/../support/PythonTests.cmake)

foreach(suite commands convert_note fortran_oracle namelist_cases next_job plan)
  landio_add_python_test(tools.${suite} test_${suite}.py)
endforeach()

set(environment LANDIO_FORTRAN=$<BOOL:${LANDIO_FORTRAN}> MPIFC=${MPI_Fortran_COMPILER}
    LANDIO_INSTALL=$<BOOL:${LANDIO_INSTALL}> LANDIO_BUILD=${PROJECT_BINARY_DIR}
    CMAKE=${CMAKE_COMMAND} FORTRAN_COMPILER_ID=${CMAKE_Fortran_COMPILER_ID})
landio_add_python_test(tools.elm_setup test_elm_setup.py ENVIRONMENT ${environment})
landio_add_python_test(tools.elm_case test_elm_case.py ENVIRONMENT ${environment})
