cmake_minimum_required(VERSION 3.25)
project(landio VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "History and restart files for land models on MPI")

option(LANDIO_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LANDIO_BUILD_PROGRAMS "Build landio, landio-demo and landio-bench" ${PROJECT_IS_TOP_LEVEL})
option(LANDIO_WERROR "Treat compiler warnings as errors" OFF)
option(LANDIO_OPENMP "Sample with OpenMP threads" OFF)
set(LANDIO_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(LandioDependencies)
include(LandioTargets)

foreach(folder core config decomp pio_bridge restart history api)
  add_subdirectory(${folder})
endforeach()

if(LANDIO_BUILD_PROGRAMS OR LANDIO_BUILD_TESTS)
  add_subdirectory(tools)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()

if(LANDIO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
