include(${CMAKE_CURRENT_LIST_DIR}/../support/PythonTests.cmake)

foreach(suite commands convert_note fortran_oracle namelist_cases plan)
  landio_add_python_test(tools.${suite} test_${suite}.py)
endforeach()
