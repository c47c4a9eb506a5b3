landio_add_gtest(decomp SOURCES layout_test.cpp)
