landio_add_gtest(core LINK landio_test_support
  SOURCES array_test.cpp calendar_test.cpp case_files_test.cpp period_test.cpp)

# Debian's python3-cftime belongs to the system's interpreter.
find_program(LANDIO_CFTIME_PYTHON python3 HINTS /usr/bin)
target_compile_definitions(core_test PRIVATE
  CFTIME_DATES="'${LANDIO_CFTIME_PYTHON}' '${CMAKE_CURRENT_SOURCE_DIR}/cftime_dates.py'")
