if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

add_executable(fault_host host.cpp saboteur.cpp)
landio_set_flags(fault_host)
target_compile_options(fault_host PRIVATE -O0 -U_FORTIFY_SOURCE)
target_link_libraries(fault_host PRIVATE landio ${CMAKE_DL_LIBS})
set_target_properties(fault_host PROPERTIES
  ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

include(../support/PythonTests.cmake)
set(host FAULT_HOST=$<TARGET_FILE:fault_host>)
landio_add_python_test(faults.damage test_damage.py ENVIRONMENT ${host})
if(LANDIO_SANITIZE)
  list(APPEND host FAULT_STRIDE=5)
endif()
landio_add_python_test(faults.crashes test_crashes.py EACH_IO_LAYER TIMEOUT 900
  ENVIRONMENT ${host})
