find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(landio-demo ${sources})
target_link_libraries(landio-demo PRIVATE landio::landio CLI11::CLI11 fmt::fmt yaml-cpp::yaml-cpp)
landio_set_flags(landio-demo)
# The parser is large and runs once, so optimising it would only lengthen the build.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
