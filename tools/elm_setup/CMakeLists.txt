include(${CMAKE_CURRENT_LIST_DIR}/HostLinking.cmake)

# ELM's modules become part of the program, as bytes, so that it has no data files to find.
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/elm/*.F90
                                    ${PROJECT_SOURCE_DIR}/elm/*.F90.in)

include(${PROJECT_SOURCE_DIR}/api/fortran/Instantiate.cmake)
set(is_integer 1)
landio_instantiate(state ${PROJECT_SOURCE_DIR}/elm/restartvar.f90.in ELEMENTS int32 RANKS 0 1 2)
set(is_integer 0)
landio_instantiate(state ${PROJECT_SOURCE_DIR}/elm/restartvar.f90.in ELEMENTS float64 logical32
                   RANKS 0 1 2)

set(statements "")
foreach(original ${modules})
  cmake_path(GET original FILENAME name)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/modules/${name})
  configure_file(${original} ${module} @ONLY)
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
function(landio_folder_of result target property)
  get_target_property(folder ${target} ${property})
  if(NOT folder)
    get_target_property(folder ${target} BINARY_DIR)
  endif()
  set(bin ${PROJECT_BINARY_DIR}/tools)
  if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
    set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endif()
  file(RELATIVE_PATH folder ${bin} ${folder})
  set(${result} ${folder} PARENT_SCOPE)
endfunction()
if(BUILD_SHARED_LIBS)
  landio_folder_of(built_library landio LIBRARY_OUTPUT_DIRECTORY)
else()
  landio_folder_of(built_library landio ARCHIVE_OUTPUT_DIRECTORY)
endif()
set(built_fortran_library "")
set(built_modules "")
if(LANDIO_FORTRAN)
  landio_folder_of(built_fortran_library landio_fortran ARCHIVE_OUTPUT_DIRECTORY)
  landio_folder_of(built_modules landio_fortran Fortran_MODULE_DIRECTORY)
endif()
configure_file(build_layout.inc.in build_layout.inc.in @ONLY)
file(GENERATE OUTPUT $<CONFIG>-layout/build_layout.inc
     INPUT ${CMAKE_CURRENT_BINARY_DIR}/build_layout.inc.in)

landio_add_layer(elm_setup USES landio_internal)
target_include_directories(landio_elm_setup PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>-layout)
