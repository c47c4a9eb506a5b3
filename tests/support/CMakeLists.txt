add_library(landio_mpi_test_main STATIC mpi_main.cpp)
target_link_libraries(landio_mpi_test_main PUBLIC GTest::gtest MPI::MPI_CXX)
landio_set_flags(landio_mpi_test_main QUICK_BUILD)

add_library(landio_test_support STATIC expect_error.cpp netcdf_file.cpp ranks.cpp scratch.cpp)
target_link_libraries(landio_test_support PUBLIC landio_internal GTest::gtest NetCDF::NetCDF)
landio_set_flags(landio_test_support QUICK_BUILD)
