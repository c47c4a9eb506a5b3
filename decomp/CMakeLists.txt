landio_add_layer(decomp USES landio_core ${landio_mpi})
