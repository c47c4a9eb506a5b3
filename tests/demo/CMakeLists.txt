include(../support/PythonTests.cmake)

foreach(suite areas cell_bounds command_line e3sm_restarts final_names
              interpolation intervals local_time maps model real_workload
              recipes single_cell split time_axis tutorial)
  landio_add_python_test(demo.${suite} test_${suite}.py)
endforeach()
