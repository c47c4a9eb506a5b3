if(NOT TARGET landio::fortran OR LANDIO_SERIAL)
  return()
endif()

add_executable(landio-coupled driver.f90 land_component.f90 land_io.f90 land_model.f90)
target_link_libraries(landio-coupled PRIVATE landio::fortran)
set_target_properties(landio-coupled PROPERTIES LINKER_LANGUAGE Fortran)
landio_set_flags(landio-coupled)
