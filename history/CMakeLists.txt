landio_add_layer(history USES landio_restart
                 PRIVATE Threads::Threads $<$<BOOL:${LANDIO_OPENMP}>:OpenMP::OpenMP_CXX>)
