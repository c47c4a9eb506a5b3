if(NOT TARGET landio-bench)
  return()
endif()

landio_add_test(bench
  COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/smoke_test.py
  ENVIRONMENT LANDIO_BENCH=$<TARGET_FILE:landio-bench> MPIEXEC=${MPIEXEC_EXECUTABLE})
