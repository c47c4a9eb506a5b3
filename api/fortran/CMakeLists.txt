set(type_float64 "real(real64)")
set(type_float32 "real(real32)")
set(type_int32 "integer(int32)")
set(type_int64 "integer(int64)")
set(type_logical8 "logical(c_bool)")
set(type_logical32 "logical")

# Fortran has no templates. This adds a copy of `template` per kind to `methods`, and binds each
# procedure <name>_@kind@ in it to the recorder's generic <name>.
function(landio_instantiate template)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
  file(READ ${template} text)
  string(REGEX MATCHALL "(subroutine|function) [a-z_]+_@kind@" names "${text}")
  list(TRANSFORM names REPLACE "^[a-z]+ (.+)_@kind@$" "\\1")
  foreach(kind ${ARGN})
    set(type ${type_${kind}})
    string(CONFIGURE "${text}" instance @ONLY)
    string(APPEND methods "${instance}\n")
    foreach(name ${names})
      string(APPEND bindings "    procedure :: ${name}_${kind}\n"
                             "    generic, public :: ${name} => ${name}_${kind}\n")
    endforeach()
  endforeach()
  return(PROPAGATE methods bindings)
endfunction()

set(methods "")
set(bindings "")
landio_instantiate(value_methods.f90.in float64 float32 int32 int64 logical8 logical32)
landio_instantiate(number_methods.f90.in float64 float32 int32 int64)
landio_instantiate(real_methods.f90.in float64 float32)
landio_instantiate(integer_methods.f90.in int32 int64)
file(CONFIGURE OUTPUT kind_methods.inc CONTENT "@methods@" @ONLY)
file(CONFIGURE OUTPUT kind_bindings.inc CONTENT "@bindings@" @ONLY)

# The header must be the Fortran compiler's, whose other headers may not suit the C compiler.
find_file(LANDIO_FORTRAN_BINDING_HEADER ISO_Fortran_binding.h REQUIRED NO_CMAKE_PATH
          HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES}
                ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
          PATH_SUFFIXES include)
configure_file(${LANDIO_FORTRAN_BINDING_HEADER} compiler/ISO_Fortran_binding.h COPYONLY)

if(MPI_Fortran_HAVE_F08_MODULE)
  set(mpi_source landio_mpi_with_f08.f90)
else()
  message(STATUS "MPI has no mpi_f08, so landio's Fortran module takes integer communicators only")
  set(mpi_source landio_mpi_without_f08.f90)
endif()

# Always static: a new optional argument changes a Fortran procedure's binary interface, so each
# host keeps the copy that it was compiled against, which calls the stable C interface.
add_library(landio_fortran STATIC
  descriptors.c landio.f90 landio_arguments.f90 landio_c_calls.f90 landio_c_types.f90
  landio_configs.f90 landio_recorders.f90 landio_values.f90 ${mpi_source})
add_library(landio::fortran ALIAS landio_fortran)
set_target_properties(landio_fortran PROPERTIES
  EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/modules)
target_include_directories(landio_fortran
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/modules>
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(landio_fortran SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/compiler)
target_link_libraries(landio_fortran PUBLIC landio MPI::MPI_Fortran)
landio_set_flags(landio_fortran)
