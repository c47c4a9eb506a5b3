find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|peer)\\.cpp$")
add_executable(landio-bench ${sources})
target_link_libraries(landio-bench PRIVATE landio_internal NetCDF::NetCDF yaml-cpp::yaml-cpp)
landio_set_flags(landio-bench)
landio_add_parser(landio-bench main.cpp)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(slow_disk MODULE slow_disk.c)
  set_target_properties(slow_disk PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  landio_set_flags(slow_disk)
  add_dependencies(landio-bench slow_disk)
endif()

add_dependencies(landio-bench landio-demo)  # bench/whole_runs.py times it.

# The floors and the plain loop must be compiled as well as they can be, whatever the build type.
set_source_files_properties(floors.cpp plain_loop.cpp PROPERTIES
  COMPILE_OPTIONS -O3 SKIP_UNITY_BUILD_INCLUSION ON)

# The peer is optional. It must have been built with the same MPI, and with PnetCDF.
find_path(PIO_INCLUDE_DIR pio.h)
find_library(PIO_LIBRARY pioc)
if(PIO_INCLUDE_DIR AND PIO_LIBRARY)
  message(STATUS "landio-bench compares with ${PIO_LIBRARY}")
  target_sources(landio-bench PRIVATE peer.cpp)
  set_source_files_properties(peer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(landio-bench SYSTEM PRIVATE ${PIO_INCLUDE_DIR})
  target_link_libraries(landio-bench PRIVATE ${PIO_LIBRARY} PnetCDF::PnetCDF)
  target_compile_definitions(landio-bench PRIVATE LANDIO_BENCH_PEER)
endif()
