include(${CMAKE_CURRENT_LIST_DIR}/LandioFindLibrary.cmake)
landio_find_library(PnetCDF pnetcdf.h pnetcdf NAMED_BY PNETCDF_PATH PROGRAM pnetcdf-config)

# PnetCDF builds a static library by default, which MPI must follow on the link line.
if(PnetCDF_FOUND)
  set_property(TARGET PnetCDF::PnetCDF PROPERTY INTERFACE_LINK_LIBRARIES MPI::MPI_CXX)
endif()
