find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

add_subdirectory(elm_setup)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(landio_tool ${sources})
set_target_properties(landio_tool PROPERTIES OUTPUT_NAME landio)
target_link_libraries(landio_tool PRIVATE landio_elm_setup landio_internal NetCDF::NetCDF CLI11::CLI11
                      nlohmann_json::nlohmann_json)
landio_set_flags(landio_tool)
# Optimising the option parser takes long and gains nothing.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
