# Flags for all of landio's own code.
function(landio_set_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Fused multiply-adds would make sums depend on the processor.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:C,CXX>:-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-fast-math>
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018 -Wall -ffp-contract=off>
    $<$<BOOL:${LANDIO_WERROR}>:-Werror>)
  # fmt 12 leaves fmt::format out of fmt/core.h unless asked.
  target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns falsely inside std::string's operator+.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Later ones suspect any function that takes a temporary and returns a reference.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
  endif()
  if(LANDIO_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${LANDIO_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${LANDIO_SANITIZE})
  endif()
endfunction()

# landio_add_layer(name [USES targets...] [PRIVATE targets...])
# Compiles this folder's sources as landio_<name>. The library `landio` holds all layers' objects.
function(landio_add_layer name)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(landio_${name} OBJECT ${sources})
  target_include_directories(landio_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(landio_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATE})
  landio_set_flags(landio_${name})
endfunction()
