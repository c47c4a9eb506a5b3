add_executable(files_driver driver.cpp)
landio_set_flags(files_driver)
target_compile_options(files_driver PRIVATE -O0)
target_link_libraries(files_driver PRIVATE landio_internal)
set_target_properties(files_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

include(../support/PythonTests.cmake)
foreach(suite compress diff domain rewrite stats)
  landio_add_python_test(files.${suite} test_${suite}.py
    ENVIRONMENT FILES_DRIVER=$<TARGET_FILE:files_driver>)
endforeach()
