landio_add_layer(decomp USES landio_core MPI::MPI_CXX)
