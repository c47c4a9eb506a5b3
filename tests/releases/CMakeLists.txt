include(../support/PythonTests.cmake)

add_executable(release_host host.cpp)
target_link_libraries(release_host PRIVATE landio::landio)
landio_set_flags(release_host QUICK_BUILD)
set_target_properties(release_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

landio_add_python_test(releases test_stored_files.py
  ENVIRONMENT RELEASE_HOST=$<TARGET_FILE:release_host>)
