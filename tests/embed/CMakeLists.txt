include(../support/PythonTests.cmake)

landio_add_gtest(embed SOURCES c_interface_test.cpp good_guest_test.cpp RANKS 3
                 IO_CASES GoodGuest.* LINK landio_test_support)
# C's LANDIO_*_INIT leave most members zero, which C++ compilers warn of.
target_compile_options(embed_test PRIVATE -Wno-missing-field-initializers)

# One more link of the same objects shows what a shared build exports.
landio_add_library(landio_shared SHARED)
landio_add_python_test(embed.library test_library.py
  ENVIRONMENT LANDIO_LIBRARY=$<TARGET_FILE:landio> LANDIO_SHARED=$<TARGET_FILE:landio_shared>
              NM=${CMAKE_NM} READELF=${CMAKE_READELF})

if(NOT LANDIO_FORTRAN)
  return()
endif()

add_executable(fortran_checks fortran_checks.f90 fortran_fixture.f90 fortran_mistakes.f90
                              fortran_round_trip.f90 fortran_interpolation.f90)
target_link_libraries(fortran_checks PRIVATE landio::fortran)
landio_set_flags(fortran_checks)
set_target_properties(fortran_checks PROPERTIES LINKER_LANGUAGE Fortran
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
landio_add_python_test(embed.fortran test_fortran.py
  ENVIRONMENT FORTRAN_CHECKS=$<TARGET_FILE:fortran_checks>)
landio_add_python_test(embed.coupled test_coupled.py)
