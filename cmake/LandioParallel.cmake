# Finds out whether there is an MPI of several ranks, and PnetCDF, and says what it chose. Sets
# LANDIO_SERIAL, and landio_mpi, landio_fortran_mpi, landio_pnetcdf and landio_definitions, which
# may each be empty.

# No Fortran wrapper links MPI's C++ bindings. CMake 3.20 heeds the variable only if it is cached.
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's C++ bindings")
set(MPI_CXX_SKIP_MPICXX ON)
set(languages C CXX)
if(LANDIO_FORTRAN)
  list(APPEND languages Fortran)
endif()

if(DEFINED LANDIO_SERIAL)
  set(reason "LANDIO_SERIAL is ${LANDIO_SERIAL}")
elseif("$ENV{MPILIB}" STREQUAL "mpi-serial")
  set(reason "MPILIB is mpi-serial")
  set(LANDIO_SERIAL ON CACHE BOOL "Build for one rank, without MPI and PnetCDF")
else()
  # Not cached, so that an MPI which is installed later is found. mpi-serial names no version.
  find_package(MPI QUIET COMPONENTS C)
  if(NOT MPI_C_FOUND OR NOT MPI_C_VERSION VERSION_GREATER_EQUAL 3)
    set(reason "no library of MPI 3 was found")
    set(LANDIO_SERIAL ON)
  else()
    set(LANDIO_SERIAL OFF)
  endif()
endif()

set(landio_mpi "")
set(landio_fortran_mpi "")
set(landio_pnetcdf "")
set(landio_definitions "")
if(LANDIO_SERIAL)
  set(landio_definitions LANDIO_SERIAL LANDIO_WITHOUT_PNETCDF)
  message(NOTICE "landio: building for one rank, without MPI and PnetCDF, because ${reason}")
  return()
endif()

find_package(MPI REQUIRED COMPONENTS ${languages})
set(landio_mpi MPI::MPI_CXX)
set(landio_fortran_mpi MPI::MPI_Fortran)
# One that the user has named must be there.
if(PnetCDF_ROOT OR NOT "$ENV{PnetCDF_ROOT}$ENV{PNETCDF_PATH}" STREQUAL "")
  find_package(PnetCDF REQUIRED)
else()
  find_package(PnetCDF QUIET)
endif()
if(PnetCDF_FOUND)
  set(landio_pnetcdf PnetCDF::PnetCDF)
  message(STATUS "landio: building with MPI and ${PnetCDF_LIBRARY}")
else()
  set(landio_definitions LANDIO_WITHOUT_PNETCDF)
  message(NOTICE "landio: building with MPI and the plain store alone, because no PnetCDF was "
                 "found; set PNETCDF_PATH to have it")
endif()
