landio_add_layer(api USES landio_recorder)
target_include_directories(landio_api PUBLIC include)
target_compile_definitions(landio_api PRIVATE LANDIO_VERSION="${PROJECT_VERSION}")

add_library(landio)
add_library(landio::landio ALIAS landio)
foreach(layer core config decomp pio_bridge model restart history recorder api)
  target_sources(landio PRIVATE $<TARGET_OBJECTS:landio_${layer}>)
endforeach()
target_include_directories(landio PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_link_libraries(landio
  PUBLIC MPI::MPI_CXX
  PRIVATE fmt::fmt yaml-cpp::yaml-cpp PnetCDF::PnetCDF NetCDF::NetCDF Threads::Threads Iconv::Iconv
          $<$<BOOL:${LANDIO_OPENMP}>:OpenMP::OpenMP_CXX>)
landio_set_flags(landio)
set_target_properties(landio PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(LANDIO_FORTRAN)
  add_subdirectory(fortran)
endif()

# For tools, benchmarks and tests that go deeper than the installed headers.
add_library(landio_internal INTERFACE)
target_include_directories(landio_internal INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(landio_internal INTERFACE landio fmt::fmt)
