include(${CMAKE_CURRENT_LIST_DIR}/LandioFindLibrary.cmake)
landio_find_library(NetCDF netcdf.h netcdf NAMED_BY NETCDF_C_PATH NETCDF_PATH PROGRAM nc-config)

# A static NetCDF needs HDF5 and more, which only its nc-config knows. Older ones lack --static.
set(NetCDF_DEPENDENCIES "")
if(NetCDF_FOUND AND NetCDF_LIBRARY MATCHES "\\.a$")
  foreach(netcdf_options "--libs;--static" --libs)
    execute_process(COMMAND ${NetCDF_INCLUDE_DIR}/../bin/nc-config ${netcdf_options}
                    OUTPUT_VARIABLE netcdf_flags RESULT_VARIABLE netcdf_status ERROR_QUIET)
    if(netcdf_status EQUAL 0)
      separate_arguments(NetCDF_DEPENDENCIES UNIX_COMMAND "${netcdf_flags}")
      break()
    endif()
  endforeach()
  set_property(TARGET NetCDF::NetCDF PROPERTY INTERFACE_LINK_LIBRARIES ${NetCDF_DEPENDENCIES})
endif()
