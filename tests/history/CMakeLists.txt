landio_add_gtest(history SOURCES exact_sums_test.cpp kernels_test.cpp)

# ThreadSanitizer cannot share a program with the other sanitizers, and some systems cannot run it.
if(LANDIO_SANITIZE)
  return()
endif()
include(CheckCXXSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_cxx_source_runs("int main() {}" LANDIO_HAS_THREAD_SANITIZER)
if(NOT LANDIO_HAS_THREAD_SANITIZER)
  message(WARNING "ThreadSanitizer does not run here, so the test `races` is left out")
  return()
endif()

# A second, instrumented copy of only the folders whose data both threads use. The linker takes the
# rest from the library.
add_executable(races_test races_test.cpp)
foreach(layer decomp history model pio_bridge)
  get_target_property(sources landio_${layer} SOURCES)
  add_library(races_${layer} OBJECT ${sources})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
    set_property(TARGET races_${layer} PROPERTY ${property}
                 $<TARGET_PROPERTY:landio_${layer},${property}>)
  endforeach()
  set_target_properties(races_${layer} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
  target_compile_features(races_${layer} PRIVATE cxx_std_20)
  target_compile_options(races_${layer} PUBLIC -O0 -g1 -fsanitize=thread)
  # The code that picks a function's clone would run before the sanitizer is ready, and crash.
  target_compile_options(races_${layer} PRIVATE "-Dtarget_clones(...)=unused")
  target_link_libraries(races_test PRIVATE races_${layer})
endforeach()
landio_set_flags(races_test)
target_compile_definitions(races_test PRIVATE
  LANDIO_STORED="${PROJECT_SOURCE_DIR}/tests/releases/1.1.0")
set_target_properties(races_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_options(races_test PRIVATE -fsanitize=thread)
target_link_libraries(races_test PRIVATE landio_test_support landio_mpi_test_main)
landio_add_test(races ENVIRONMENT TSAN_OPTIONS=halt_on_error=1
  COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:races_test>)
