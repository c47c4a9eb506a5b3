find_package(GTest REQUIRED)
include(LandioTests)

set(LANDIO_SKIP_SUITES "" CACHE STRING "Folders of tests/ that are neither built nor run")

add_subdirectory(support)
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  if(NOT folder STREQUAL "support" AND NOT folder IN_LIST LANDIO_SKIP_SUITES)
    add_subdirectory(${folder})
  endif()
endforeach()
