include(Instantiate.cmake)

set(reals float64 float32)
set(integers int32 int64)
set(all ${reals} ${integers} logical8 logical32)
landio_instantiate(method value_methods.f90.in ELEMENTS ${all} RANKS 0 1 2 3)
landio_instantiate(method number_methods.f90.in ELEMENTS ${reals} ${integers})
landio_instantiate(method real_methods.f90.in ELEMENTS ${reals})
landio_instantiate(method integer_methods.f90.in ELEMENTS ${integers})
landio_instantiate(place scalar_places.f90.in ELEMENTS ${all} RANKS 0)
landio_instantiate(place array_places.f90.in ELEMENTS ${all} RANKS 1 2 3)
foreach(part method_procedures method_bindings place_procedures place_interfaces)
  file(CONFIGURE OUTPUT ${part}.inc CONTENT "@${part}@" @ONLY)
endforeach()

if(MPI_Fortran_HAVE_F08_MODULE AND NOT LANDIO_SERIAL)
  set(mpi_source landio_mpi_with_f08.f90)
else()
  message(STATUS "There is no mpi_f08, so landio's Fortran module takes integer communicators only")
  set(mpi_source landio_mpi_without_f08.f90)
endif()

# Always static: a new optional argument changes a Fortran procedure's binary interface, so each
# host keeps the copy that it was compiled against, which calls the stable C interface.
add_library(landio_fortran STATIC
  communicators.c landio.f90 landio_arguments.f90 landio_c_calls.f90 landio_c_types.f90
  landio_configs.f90 landio_places.F90 landio_recorders.f90 landio_values.f90 landio_views.f90
  ${mpi_source})
add_library(landio::fortran ALIAS landio_fortran)
set_target_properties(landio_fortran PROPERTIES
  EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
target_include_directories(landio_fortran
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/modules>
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(landio_fortran PUBLIC landio ${landio_fortran_mpi})
landio_set_flags(landio_fortran)
# flang does not tell CMake what it includes.
set_source_files_properties(landio_places.F90 PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/place_procedures.inc)
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  # Holds the module to Fortran 2008, but for the lines that are gfortran's alone.
  target_compile_options(landio_fortran PRIVATE $<$<COMPILE_LANGUAGE:Fortran>:-std=f2008>)
  set_source_files_properties(landio_places.F90 PROPERTIES COMPILE_OPTIONS -std=gnu)
elseif(CMAKE_Fortran_COMPILER_ID STREQUAL "LLVMFlang")
  # The address of a default logical is standard, and landio knows its size.
  set_source_files_properties(landio_places.F90 PROPERTIES COMPILE_OPTIONS -Wno-interoperability)
endif()
