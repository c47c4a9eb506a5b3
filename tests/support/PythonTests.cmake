include_guard(GLOBAL)

# Debian's xarray, netCDF4 and cftime belong to the system's interpreter.
find_program(LANDIO_PYTHON python3 HINTS /usr/bin REQUIRED)

# landio_add_python_test(name script [EACH_IO_LAYER] [TIMEOUT seconds] [ENVIRONMENT a=b...])
# Runs a unittest script that may import the modules of this folder.
function(landio_add_python_test name script)
  cmake_parse_arguments(ARG "" "" "ENVIRONMENT" ${ARGN})
  landio_add_test(${name} ${ARG_UNPARSED_ARGUMENTS}
    COMMAND ${LANDIO_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} -v
    ENVIRONMENT ${ARG_ENVIRONMENT} PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR}
                LANDIO_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} LANDIO_MPIEXEC=${MPIEXEC_EXECUTABLE})
endfunction()
