find_package(CLI11 REQUIRED)

add_subdirectory(model_setup)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_executable(landio_tool ${sources})
set_target_properties(landio_tool PROPERTIES OUTPUT_NAME landio)
target_link_libraries(landio_tool PRIVATE landio_model_setup landio_internal NetCDF::NetCDF
                      yaml-cpp::yaml-cpp)
landio_set_flags(landio_tool)
landio_add_parser(landio_tool main.cpp)
