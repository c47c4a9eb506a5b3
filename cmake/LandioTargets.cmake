# landio_set_flags(target [QUICK_BUILD])
# Flags for all of landio's own code. QUICK_BUILD is for code that takes longer to compile than it
# ever runs. That is neither optimised nor instrumented, so CI's two builds share its objects.
function(landio_set_flags target)
  cmake_parse_arguments(ARG "QUICK_BUILD" "" "" ${ARGN})
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # Fused multiply-adds would make sums depend on the processor. Intel's default is fast maths.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:C,CXX>:-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-fast-math>
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018 -Wall -ffp-contract=off>
    $<$<COMPILE_LANG_AND_ID:Fortran,IntelLLVM>:-std18>)
  if(LANDIO_WERROR)
    target_compile_options(${target} PRIVATE
      "$<IF:$<COMPILE_LANG_AND_ID:Fortran,IntelLLVM>,SHELL:-warn errors,-Werror>")
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns falsely inside std::string's operator+.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Later ones suspect any function that takes a temporary and returns a reference.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang|IntelLLVM")
    # Loops that must vectorise join their conditions with & and |.
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Wno-bitwise-instead-of-logical>
      $<$<COMPILE_LANGUAGE:CXX>:-Wno-bitwise-conditional-parentheses>)
  endif()
  if(ARG_QUICK_BUILD)
    target_compile_options(${target} PRIVATE -O0)
  elseif(LANDIO_SANITIZE)
    # The check of vptr needs a free file descriptor, and reports falsely in tests that leave none.
    target_compile_options(${target} PRIVATE -fsanitize=${LANDIO_SANITIZE} -fno-sanitize=vptr
      -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # Instrumented code takes several times longer to optimise than to test.
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-O0;-g1>")
  endif()
  if(LANDIO_SANITIZE)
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

# landio_add_parser(program source)
# Adds the source that reads a program's command line. CLI11 is large, and runs once.
function(landio_add_parser program source)
  add_library(${program}_parser OBJECT ${source})
  get_target_property(libraries ${program} LINK_LIBRARIES)
  target_link_libraries(${program}_parser PRIVATE ${libraries} CLI11::CLI11)
  target_compile_definitions(${program}_parser PRIVATE
    $<TARGET_PROPERTY:${program},COMPILE_DEFINITIONS>)
  landio_set_flags(${program}_parser QUICK_BUILD)
  target_sources(${program} PRIVATE $<TARGET_OBJECTS:${program}_parser>)
endfunction()
