find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/arguments\\.cpp$")
add_executable(landio-demo ${sources})
target_link_libraries(landio-demo PRIVATE landio::landio fmt::fmt yaml-cpp::yaml-cpp)
landio_set_flags(landio-demo)
landio_add_parser(landio-demo arguments.cpp)
