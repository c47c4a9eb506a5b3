landio_add_gtest(pio_bridge LINK landio_test_support
  SOURCES classic_format_test.cpp schema_test.cpp slabs_test.cpp)

landio_add_gtest(pio_bridge_parallel SOURCES parallel_test.cpp store_test.cpp trouble_test.cpp
  RANKS 4 IO_CASES * LINK landio_test_model)
# Safe mode makes PnetCDF itself check that the writers' calls agree.
landio_add_test(pio_bridge_parallel.safe_mode ENVIRONMENT PNETCDF_SAFE_MODE=1 COMMAND
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4 $<TARGET_FILE:pio_bridge_parallel_test>
  --gtest_filter=*Records*/0:*NoChoice*/0)
