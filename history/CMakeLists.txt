landio_add_layer(history USES landio_model
                 PRIVATE Threads::Threads $<$<BOOL:${LANDIO_OPENMP}>:OpenMP::OpenMP_CXX>)
target_compile_definitions(landio_history PRIVATE LANDIO_VERSION="${PROJECT_VERSION}")
# Traps are off while this code runs. Saying so lets loops with missing values vectorise.
target_compile_options(landio_history PRIVATE -fno-trapping-math -fno-math-errno)
