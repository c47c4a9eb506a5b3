set(LANDIO_DATA_DIR "$ENV{LANDIO_DATA_DIR}" CACHE PATH
    "Folder with ELM's real inputs; tests that need them skip without it")

execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE launcher ERROR_QUIET)
if(launcher MATCHES "Open MPI|OpenRTE")
  set(LANDIO_IO_LAYERS ompio romio321)
else()
  set(LANDIO_IO_LAYERS default)
endif()

# Open MPI needs leave to run as root and on too few cores; other MPIs ignore these.
set(LANDIO_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
    LANDIO_DATA_DIR=${LANDIO_DATA_DIR})
# Tests start thousands of short processes. These spare each the search for networks and devices,
# and NumPy its threads.
list(APPEND LANDIO_TEST_ENVIRONMENT
     OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm,pt2pt PMIX_MCA_gds=hash
     HWLOC_PLUGINS_PATH=/nonexistent HWLOC_COMPONENTS=-linuxio OPENBLAS_NUM_THREADS=1)
# A process without mpirun starts no daemon, and mpirun ends a failed job without a second's pause.
list(APPEND LANDIO_TEST_ENVIRONMENT
     OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_odls_base_sigkill_timeout=0)

if(LANDIO_SANITIZE MATCHES "address|leak")
  add_library(keep_plugins MODULE ${PROJECT_SOURCE_DIR}/tests/keep_plugins.c)
  add_dependencies(landio keep_plugins)
  # The sanitizer can misjudge where a plug-in's thread-local storage lies, and crash in its search.
  list(APPEND LANDIO_TEST_ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:keep_plugins>
       ASAN_OPTIONS=verify_asan_link_order=0:intercept_tls_get_addr=0
       "LSAN_OPTIONS=suppressions='${PROJECT_SOURCE_DIR}/tests/leaks.supp':print_suppressions=0")
endif()

# landio_add_test(name COMMAND words... [EACH_IO_LAYER] [TIMEOUT seconds] [ENVIRONMENT a=b...])
# The time-out turns a hang into a failure, and the tests with the longest start first.
# Exit status 77 means skipped.
function(landio_add_test name)
  cmake_parse_arguments(ARG "EACH_IO_LAYER" "TIMEOUT" "COMMAND;ENVIRONMENT" ${ARGN})
  if(NOT ARG_TIMEOUT)
    set(ARG_TIMEOUT 300)
  endif()
  set(layers default)
  if(ARG_EACH_IO_LAYER)
    set(layers ${LANDIO_IO_LAYERS})
  endif()
  foreach(layer ${layers})
    set(test ${name})
    set(environment ${LANDIO_TEST_ENVIRONMENT} ${ARG_ENVIRONMENT})
    if(NOT layer STREQUAL "default")
      set(test ${name}.${layer})
      list(APPEND environment OMPI_MCA_io=${layer})
    endif()
    # Processes without mpirun would all share one folder, which the first to end removes.
    list(APPEND environment OMPI_MCA_orte_tmpdir_base=${PROJECT_BINARY_DIR}/tests/mpi/${test})
    add_test(NAME ${test} COMMAND ${ARG_COMMAND})
    set_tests_properties(${test} PROPERTIES
      TIMEOUT ${ARG_TIMEOUT} COST ${ARG_TIMEOUT} SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
  endforeach()
endfunction()

# landio_add_gtest(name SOURCES files... [RANKS counts...] [IO_CASES filter] [LINK targets...]
#                  [TIMEOUT seconds])
# Builds <name>_test. With RANKS it runs under MPI at each count. The cases that IO_CASES chooses
# run once more on Open MPI's second MPI-IO layer.
function(landio_add_gtest name)
  cmake_parse_arguments(ARG "" "IO_CASES;TIMEOUT" "SOURCES;RANKS;LINK" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  landio_set_flags(${name}_test QUICK_BUILD)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  if(LANDIO_SANITIZE AND NOT BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # The linker keeps its first copy of an inline function, which must be the instrumented one.
    target_link_options(${name}_test PRIVATE
      LINKER:--whole-archive,$<TARGET_FILE:landio>,--no-whole-archive)
  endif()
  target_link_libraries(${name}_test PRIVATE landio_internal GTest::gmock ${ARG_LINK})
  if(NOT ARG_RANKS)
    target_link_libraries(${name}_test PRIVATE GTest::gtest_main)
    landio_add_test(${name} COMMAND ${name}_test TIMEOUT ${ARG_TIMEOUT})
    return()
  endif()
  target_link_libraries(${name}_test PRIVATE landio_mpi_test_main)
  foreach(ranks ${ARG_RANKS})
    set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${name}_test>)
    landio_add_test(${name}.np${ranks} TIMEOUT ${ARG_TIMEOUT} COMMAND ${command})
    if(ARG_IO_CASES AND "romio321" IN_LIST LANDIO_IO_LAYERS)
      landio_add_test(${name}.np${ranks}.romio321 TIMEOUT ${ARG_TIMEOUT}
        ENVIRONMENT OMPI_MCA_io=romio321 COMMAND ${command} --gtest_filter=${ARG_IO_CASES})
    endif()
  endforeach()
endfunction()
