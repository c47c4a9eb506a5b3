if(NOT TARGET landio-bench)
  return()
endif()

include(../support/PythonTests.cmake)
landio_add_test(bench
  COMMAND ${LANDIO_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/smoke_test.py
  ENVIRONMENT LANDIO_BENCH=$<TARGET_FILE:landio-bench> MPIEXEC=${MPIEXEC_EXECUTABLE})
