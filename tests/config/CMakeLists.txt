landio_add_gtest(config SOURCES
  catalogue_test.cpp formulas_test.cpp manual_test.cpp namelist_test.cpp property_test.cpp reader_promises.cpp
  settings_test.cpp sites_test.cpp tape_fields_test.cpp yaml_traps_test.cpp)
target_compile_definitions(config_test PRIVATE LANDIO_DOCS="${PROJECT_SOURCE_DIR}/docs")

# libFuzzer comes with Clang. docs/testing.md shows how to run this.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  file(GLOB_RECURSE readers ${PROJECT_SOURCE_DIR}/core/*.cpp ${PROJECT_SOURCE_DIR}/config/*.cpp)
  add_executable(config_fuzz EXCLUDE_FROM_ALL
    fuzz.cpp reader_promises.cpp ${readers}
    ${PROJECT_SOURCE_DIR}/history/plan/formulas.cpp ${PROJECT_SOURCE_DIR}/history/plan/tape_fields.cpp
    ${PROJECT_SOURCE_DIR}/history/plan/term_graph.cpp)
  target_compile_features(config_fuzz PRIVATE cxx_std_20)
  target_include_directories(config_fuzz PRIVATE
    $<TARGET_PROPERTY:landio_core,INCLUDE_DIRECTORIES> $<TARGET_PROPERTY:landio_config,INCLUDE_DIRECTORIES>)
  target_link_libraries(config_fuzz PRIVATE fmt::fmt yaml-cpp::yaml-cpp)
  set(instruments -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(config_fuzz PRIVATE -O1 -g ${instruments})
  target_link_options(config_fuzz PRIVATE ${instruments})
endif()
