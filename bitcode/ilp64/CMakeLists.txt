# A folder of its own, since CMake keeps a source's properties by folder.
set(suffix _ilp64)
set(definitions MGPU_ILP64)
list(APPEND mgpu_language_flags -DMGPU_ILP64)
include(../archive/Archive.cmake)
