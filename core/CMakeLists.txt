landio_add_layer(core USES fmt::fmt)
target_include_directories(landio_core PUBLIC include)
target_include_directories(landio_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(landio_core PUBLIC ${landio_definitions})
