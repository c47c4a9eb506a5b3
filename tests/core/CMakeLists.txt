landio_add_gtest(core LINK landio_test_support
  SOURCES array_test.cpp calendar_test.cpp case_files_test.cpp period_test.cpp)

include(../support/PythonTests.cmake)
target_compile_definitions(core_test PRIVATE
  CFTIME_DATES="'${LANDIO_PYTHON}' '${CMAKE_CURRENT_SOURCE_DIR}/cftime_dates.py'")
