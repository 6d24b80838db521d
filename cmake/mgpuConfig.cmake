include(${CMAKE_CURRENT_LIST_DIR}/mgpuTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/UseBackend.cmake)
