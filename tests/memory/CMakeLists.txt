# It replaces operator new, as the sanitizers do.
if(LANDIO_SANITIZE)
  return()
endif()

add_executable(starved_host starved_host.cpp)
landio_set_flags(starved_host QUICK_BUILD)
target_link_libraries(starved_host PRIVATE landio)
set_target_properties(starved_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

include(../support/PythonTests.cmake)
landio_add_python_test(memory test_memory.py ENVIRONMENT STARVED_HOST=$<TARGET_FILE:starved_host>)
