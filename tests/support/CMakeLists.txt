add_library(landio_mpi_test_main STATIC mpi_main.cpp)
target_link_libraries(landio_mpi_test_main PUBLIC GTest::gtest MPI::MPI_CXX)
landio_set_flags(landio_mpi_test_main)
