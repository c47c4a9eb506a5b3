landio_add_layer(config USES landio_core PRIVATE yaml-cpp::yaml-cpp)
target_include_directories(landio_config SYSTEM PRIVATE ${FCCP_INCLUDE_DIR})
