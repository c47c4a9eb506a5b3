include(LandioParallel)
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(NetCDF REQUIRED)
find_package(Deflate REQUIRED)
find_package(Isal REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
if(LANDIO_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
endif()

# yaml-cpp gave its target a namespace in 0.8.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

set(landio_libraries fmt::fmt yaml-cpp::yaml-cpp ${landio_pnetcdf} NetCDF::NetCDF Deflate::Deflate
                     Isal::Isal)

# Where installed programs and hosts must look for these libraries when they start.
set(landio_run_paths "")
foreach(library ${landio_libraries})
  get_target_property(imported ${library} IMPORTED)
  if(imported)
    get_target_property(file ${library} LOCATION)
    cmake_path(GET file PARENT_PATH folder)
    list(APPEND landio_run_paths ${folder})
  endif()
endforeach()
list(REMOVE_DUPLICATES landio_run_paths)
list(REMOVE_ITEM landio_run_paths "" ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
