landio_add_gtest(history SOURCES kernels_test.cpp)
