include(${CMAKE_CURRENT_LIST_DIR}/LandioFindLibrary.cmake)
landio_find_library(Isal isa-l.h isal)
