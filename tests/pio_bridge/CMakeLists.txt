landio_add_gtest(pio_bridge LINK landio_test_support
  SOURCES classic_format_test.cpp schema_test.cpp slabs_test.cpp)
