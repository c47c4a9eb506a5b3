landio_add_layer(api USES landio_recorder)
target_include_directories(landio_api PUBLIC include)
target_compile_definitions(landio_api PRIVATE LANDIO_VERSION="${PROJECT_VERSION}")

# landio_add_library(name [STATIC | SHARED])
# A library of all layers' objects. A shared one exports only what exports.map lists.
function(landio_add_library name)
  add_library(${name} ${ARGN})
  foreach(layer core config decomp pio_bridge model restart history recorder api)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:landio_${layer}>)
  endforeach()
  target_include_directories(${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
  target_link_libraries(${name}
    PUBLIC ${landio_mpi}
    PRIVATE ${landio_libraries} Threads::Threads $<$<BOOL:${LANDIO_OPENMP}>:OpenMP::OpenMP_CXX>)
  target_compile_definitions(${name} INTERFACE ${landio_definitions})
  landio_set_flags(${name})
  set_target_properties(${name} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  get_target_property(type ${name} TYPE)
  if(type STREQUAL "SHARED_LIBRARY" AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(exports ${PROJECT_SOURCE_DIR}/api/exports.map)
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports})
    set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

landio_add_library(landio)
add_library(landio::landio ALIAS landio)

if(LANDIO_FORTRAN)
  add_subdirectory(fortran)
endif()

# For tools, benchmarks and tests that go deeper than the installed headers.
add_library(landio_internal INTERFACE)
target_include_directories(landio_internal INTERFACE ${PROJECT_SOURCE_DIR})
if(BUILD_SHARED_LIBS)
  landio_add_library(landio_static STATIC EXCLUDE_FROM_ALL)
  add_dependencies(landio_static landio)
  target_link_libraries(landio_internal INTERFACE landio_static fmt::fmt)
else()
  target_link_libraries(landio_internal INTERFACE landio fmt::fmt)
endif()
