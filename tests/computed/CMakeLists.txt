include(../support/PythonTests.cmake)

add_executable(replay_host host.cpp)
landio_set_flags(replay_host QUICK_BUILD)
target_link_libraries(replay_host PRIVATE landio_test_support)
set_target_properties(replay_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(suite values runs cmip laws demo_totals edges odd_maps stored_set groups described)
  landio_add_python_test(computed.${suite} test_${suite}.py
    ENVIRONMENT REPLAY_HOST=$<TARGET_FILE:replay_host>)
endforeach()
