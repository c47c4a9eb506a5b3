landio_add_layer(config USES landio_core PRIVATE yaml-cpp::yaml-cpp)
