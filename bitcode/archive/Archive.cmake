# libmgpu.a or libmgpu_ilp64.a, by `suffix`, and the shared library of its host calls.

set(archive mgpu${suffix})
set(images ${PROJECT_BINARY_DIR}/images${suffix})
file(MAKE_DIRECTORY ${images})
mgpu_add_archive(${archive})
add_library(mgpu::${archive} ALIAS ${archive})
target_link_libraries(${archive} INTERFACE mgpu_headers mgpu_link_flags)
target_compile_definitions(${archive} INTERFACE ${definitions})
add_dependencies(${archive} mgpu-helpers)
install(TARGETS ${archive} EXPORT mgpu ARCHIVE)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS ${root}/backends/runtime/*.cpp
     ${root}/backends/*/runtime/*.cpp ${root}/frontends/host/*.cpp)
if(MGPU_FLANG)
  list(APPEND host_sources ${root}/bitcode/compat/use_device_host.cpp)
endif()
target_sources(${archive} PRIVATE ${host_sources}
               ${generated}/inventory.cpp ${generated}/host_names.cpp)
if(NOT mgpu_routines)
  set(sparse_blas ${root}/frontends/sparse_blas/matrix.cpp ${generated}/sparse_blas_names.cpp)
  target_sources(${archive} PRIVATE ${sparse_blas})
  set_source_files_properties(${sparse_blas} PROPERTIES INCLUDE_DIRECTORIES
                              "${root}/frontends/include;${generated}/include")
endif()

include(${generated}/operations.cmake)
include(${generated}/routines.cmake)

foreach(path IN ITEMS call/helpers errors/xerbla_aliases)
  cmake_path(GET path FILENAME name)
  set(source ${root}/frontends/${path}.cpp)
  mgpu_add_member(${name} HOST ${source} DEVICE ${source} TARGETS ${host_device} ${vendors})
endforeach()
foreach(name IN ITEMS mismatch_host report_host xerbla_host)
  set(source ${root}/frontends/errors/${name}.cpp)
  mgpu_add_member(${name} HOST ${source} DEVICE ${source} TARGETS ${host_device})
endforeach()
foreach(source IN ITEMS frontends/errors/mismatch_device frontends/errors/report_device
                        frontends/errors/xerbla_device backends/openmp/stubs
                        backends/openmp/team_barrier backends/openmp/unknown_kernel)
  cmake_path(GET source FILENAME name)
  mgpu_add_member(${name} DEVICE ${root}/${source}.cpp TARGETS ${vendors})
endforeach()
if(mgpu_amd_targets)
  mgpu_add_member(stdio_stubs DEVICE ${root}/backends/amdgpu/device/stdio_stubs.cpp TARGETS amdgpu)
  mgpu_add_member(float_atomics DEVICE ${root}/bitcode/archive/float_atomics.cpp
                  TARGETS gfx942 gfx950 amdgpu)
  foreach(name IN ITEMS hoisting_check spill_check)
    mgpu_add_member(${name} DEVICE ${root}/bitcode/compat/without_plugin/${name}.cpp TARGETS amdgpu)
  endforeach()
  # All of gfx12 that LLVM 19 knows.
  mgpu_add_member(gfx12_check DEVICE ${root}/bitcode/archive/gfx12_check.cpp
                  TARGETS gfx1200 gfx1201 gfx12-generic amdgpu)
endif()
mgpu_add_member(link_questions DEVICE ${root}/bitcode/archive/link_questions.cpp
                TARGETS ${host_device} ${vendors} FLAGS -Xclang -disable-llvm-passes)
mgpu_add_member(kernel_kind DEVICE ${root}/bitcode/archive/kernel_kind.cpp TARGETS ${vendors}
                FLAGS -Xclang -disable-llvm-passes)
if(mgpu_nvidia_targets)
  mgpu_add_member(outside_lto DEVICE ${root}/bitcode/archive/outside_lto.c TARGETS nvptx
                  FLAGS -x c -std=c17 -Xclang -disable-llvm-passes)
endif()

set(default_backend ${root}/bitcode/archive/default_backend.cpp)
set_source_files_properties(${default_backend} PROPERTIES COMPILE_DEFINITIONS MGPU_BACKEND=reference)
mgpu_add_member(without_reference HOST ${default_backend} DEVICE ${default_backend}
                TARGETS ${host_device} ${vendors} FLAGS -DMGPU_DEVICE_IMAGE -DMGPU_BACKEND=reference)
mgpu_add_member(without_fast DEVICE ${default_backend} TARGETS ${vendors}
                FLAGS -DMGPU_DEVICE_IMAGE -DMGPU_BACKEND=fast)

if(vendors)
  include(${root}/bitcode/archive/Libm.cmake)
endif()

mgpu_precompile_callers()

# The archive's own objects, with their public names no longer hidden. A libmgpu.so would hide the
# archive from device links.
set(shared mgpu_host${suffix})
add_custom_command(OUTPUT exported.a
  COMMAND ${mgpu_llvm_bin}/llvm-objcopy --set-symbols-visibility=${generated}/exported.txt=default
          --remove-section=.llvm.offloading $<TARGET_FILE:${archive}> exported.a
  DEPENDS ${archive} COMMENT "" VERBATIM)
file(CONFIGURE OUTPUT shared.c CONTENT "typedef int all_code_comes_from_the_archive;\n")
add_library(${shared} SHARED ${CMAKE_CURRENT_BINARY_DIR}/shared.c exported.a)
add_library(mgpu::host${suffix} ALIAS ${shared})
target_link_libraries(${shared} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exported.a INTERFACE mgpu_headers)
# The anchor leaves out the Sparse BLAS names, which a program may take from a library before mgpu.
target_link_options(${shared} PRIVATE LINKER:-u,mgpu_host_names,-u,BLAS_usds,--gc-sections,--no-undefined)
# The threads that help with copies never end, so their code must stay.
target_link_options(${shared} PRIVATE LINKER:-z,nodelete)
target_link_options(${shared} PRIVATE LINKER:-u,pilaenv_,-u,mgpu_stop_on_size_mismatch)
target_compile_definitions(${shared} INTERFACE ${definitions})
set_target_properties(${shared} PROPERTIES EXPORT_NAME host${suffix} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS ${shared} EXPORT mgpu LIBRARY)
mgpu_drop_run_path(${shared} ${CMAKE_INSTALL_LIBDIR})
