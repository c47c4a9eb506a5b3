include(${CMAKE_CURRENT_LIST_DIR}/HostLinking.cmake)

# ELM's modules become part of the program, as bytes, so that it has no data files to find.
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/elm/*.F90
                                    ${PROJECT_SOURCE_DIR}/elm/*.F90.in)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
set(statements "")
foreach(module ${modules})
  cmake_path(GET module FILENAME name)
  file(SIZE ${module} size)
  # In pieces, because compilers limit a literal's length.
  foreach(offset RANGE 0 ${size} 4096)
    file(READ ${module} bytes OFFSET ${offset} LIMIT 4096 HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND statements "texts[\"${name}\"] += \"${bytes}\";\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT landio_modules.inc CONTENT "@statements@" @ONLY)

# Where the build tree has what an installed one has in its library folder.
set(bin $<TARGET_FILE_DIR:landio_tool>)
set(built_library $<PATH:RELATIVE_PATH,$<TARGET_LINKER_FILE_DIR:landio>,${bin}>)
set(built_fortran_library "")
set(built_modules "")
if(LANDIO_FORTRAN)
  set(built_fortran_library $<PATH:RELATIVE_PATH,$<TARGET_FILE_DIR:landio_fortran>,${bin}>)
  set(built_modules
      $<PATH:RELATIVE_PATH,$<TARGET_PROPERTY:landio_fortran,Fortran_MODULE_DIRECTORY>,${bin}>)
endif()
configure_file(build_layout.inc.in build_layout.inc.in @ONLY)
file(GENERATE OUTPUT $<CONFIG>-layout/build_layout.inc
     INPUT ${CMAKE_CURRENT_BINARY_DIR}/build_layout.inc.in)

landio_add_layer(elm_setup USES landio_internal)
target_include_directories(landio_elm_setup PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>-layout)
