include(LandioTests)

# All other suites need MPI.
if(LANDIO_SERIAL)
  add_subdirectory(serial)
  return()
endif()
find_package(GTest REQUIRED)

set(LANDIO_SKIP_SUITES "" CACHE STRING "Folders of tests/ that are neither built nor run")

add_subdirectory(support)
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  if(NOT folder MATCHES "^(support|serial)$" AND NOT folder IN_LIST LANDIO_SKIP_SUITES)
    add_subdirectory(${folder})
  endif()
endforeach()
