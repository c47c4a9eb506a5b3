include(../support/PythonTests.cmake)

foreach(suite values runs cmip)
  landio_add_python_test(computed.${suite} test_${suite}.py)
endforeach()
