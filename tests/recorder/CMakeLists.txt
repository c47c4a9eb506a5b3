add_library(landio_test_model STATIC host.cpp job.cpp model.cpp reference.cpp)
target_link_libraries(landio_test_model PUBLIC landio_test_support)
landio_set_flags(landio_test_model QUICK_BUILD)

# Tests make their own communicators of 1 to 8 ranks.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
list(FILTER sources EXCLUDE REGEX "/(cluster|cost)_test.cpp$")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(FILTER sources EXCLUDE REGEX "/(last_checkpoint|shared_folder)_test.cpp$")
endif()
landio_add_gtest(recorder SOURCES ${sources} RANKS 8 LINK landio_test_model TIMEOUT 600
  IO_CASES Async.*:CompressedTape.*:RaggedState.*:RoundTrip.*:SharedFolder.*:SizeLimit.*:Streaming.*)
target_compile_definitions(recorder_test PRIVATE
  LANDIO_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")

# Apart, because it replaces operator new, which would blind the sanitizers in the other tests.
landio_add_gtest(recorder_cost SOURCES cluster_test.cpp cost_test.cpp ../support/counters.cpp
  RANKS 6 LINK landio_test_model)
landio_add_test(recorder_cost.np70 TIMEOUT 600 COMMAND ${MPIEXEC_EXECUTABLE}
  ${MPIEXEC_NUMPROC_FLAG} 70 $<TARGET_FILE:recorder_cost_test>
  --gtest_filter=ManyRanks.*:Cluster.Counts*)
if(launcher MATCHES "OpenRTE")  # Open MPI 5 has another launcher.
  landio_add_test(recorder_cost.nodes ENVIRONMENT OMPI_MCA_io=romio321 COMMAND
    ${PROJECT_SOURCE_DIR}/tests/support/on-nodes.sh -n 6 $<TARGET_FILE:recorder_cost_test>
    --gtest_filter=Cluster.*)
endif()
