include(../support/PythonTests.cmake)

landio_add_python_test(demo.e3sm_restarts test_e3sm_restarts.py EACH_IO_LAYER)
foreach(suite command_line intervals model plot real_workload time_axis)
  landio_add_python_test(demo.${suite} test_${suite}.py)
endforeach()
