if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

add_executable(sequence_host host.cpp ../faults/saboteur.cpp)
landio_set_flags(sequence_host)
target_compile_options(sequence_host PRIVATE -O0 -U_FORTIFY_SOURCE)
target_link_libraries(sequence_host PRIVATE landio_test_support ${CMAKE_DL_LIBS})
set_target_properties(sequence_host PROPERTIES
  ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

include(../support/PythonTests.cmake)
landio_add_test(sequences EACH_IO_LAYER
  COMMAND ${LANDIO_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/explore.py
  ENVIRONMENT SEQUENCE_HOST=$<TARGET_FILE:sequence_host> LANDIO_MPIEXEC=${MPIEXEC_EXECUTABLE})
