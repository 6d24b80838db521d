# libmgpu.a: host objects that carry bitcode for the device link.

set(vendors)
set(code_targets ${mgpu_gpu_targets})
if(mgpu_amd_targets)
  list(APPEND vendors amdgpu)
endif()
if(mgpu_nvidia_targets)
  list(APPEND vendors nvptx)
  list(APPEND code_targets nvptx)
endif()
set(host_device)
if("host" IN_LIST mgpu_targets)
  set(host_device host)
endif()

set(root ${PROJECT_SOURCE_DIR})
set(generated ${PROJECT_BINARY_DIR}/generated)
set(images ${PROJECT_BINARY_DIR}/images)
file(GLOB_RECURSE generator ${root}/frontends/generator/*.py ${root}/frontends/routines/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator}
             ${root}/kernels/operations.toml ${root}/frontends/libm/functions.toml
             ${root}/frontends/host/vendor/functions.toml)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${root}/frontends/generator/generate.py
                        ${root} ${generated} ${code_targets} --routines ${mgpu_routines}
                COMMAND_ERROR_IS_FATAL ANY)

# Conda's compilers add their own folder to a library's run path. A packager's choice stays.
function(mgpu_drop_run_path library folder)
  if(NOT CMAKE_INSTALL_RPATH)
    install(CODE "set(folder \"${folder}\")
      cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
      file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}\${folder}/$<TARGET_FILE_NAME:${library}>\")")
  endif()
endfunction()

include(archive/Members.cmake)

add_library(mgpu_headers INTERFACE)
add_library(mgpu::mgpu_headers ALIAS mgpu_headers)
set(headers mgpu_types.h mgpu.hpp mgpu/batch.hpp mgpu/blas.hpp mgpu/call.hpp mgpu/extensions.hpp
    mgpu/indefinite.hpp mgpu/lapack.hpp mgpu/matmul.hpp mgpu/matmul_types.h mgpu/rules.hpp
    mgpu/scopes.hpp mgpu/sparse.hpp mgpu/sparse_results.hpp
    mgpu/standard_types.h mgpu/spectral.hpp mgpu/views.hpp)
list(TRANSFORM headers PREPEND ${root}/frontends/include/)
target_sources(mgpu_headers INTERFACE
  FILE_SET HEADERS BASE_DIRS ${root}/frontends/include FILES ${headers}
  FILE_SET generated_headers TYPE HEADERS BASE_DIRS ${generated}/include
  FILES ${generated}/include/mgpu.h ${generated}/include/mgpu_standard.h
        ${generated}/include/mgpu_sparse_blas.h ${generated}/include/mgpu/c_names.hpp
        ${generated}/include/mgpu/c_batch_names.hpp ${generated}/include/mgpu.F90)

add_library(mgpu_link_flags INTERFACE)
target_link_options(mgpu_link_flags INTERFACE ${mgpu_link_flags})
target_link_libraries(mgpu_link_flags INTERFACE m) # for the host's side of a program that calls libm
install(TARGETS mgpu_headers mgpu_link_flags EXPORT mgpu FILE_SET HEADERS FILE_SET generated_headers)

# What a program's link may need beside an archive.
add_custom_target(mgpu-helpers)

# Without it, clang 22 makes wrong code objects for AMD.
if(mgpu_clang_22 AND mgpu_amd_targets)
  add_library(mgpu_else_hoisting MODULE compat/else_hoisting.cpp)
  target_include_directories(mgpu_else_hoisting SYSTEM PRIVATE ${mgpu_llvm_22_root}/include)
  target_compile_options(mgpu_else_hoisting PRIVATE ${mgpu_language_flags} ${mgpu_warnings})
endif()

set(suffix "")
set(definitions "")
include(archive/Archive.cmake)
set_target_properties(mgpu PROPERTIES mgpu_built_targets "${mgpu_targets}"
                      EXPORT_PROPERTIES mgpu_built_targets)
if(MGPU_BUILD_ILP64)
  add_subdirectory(ilp64)
endif()

function(mgpu_add_selector backend name)
  mgpu_add_archive(mgpu_${name})
  add_library(mgpu::${name} ALIAS mgpu_${name})
  set_target_properties(mgpu_${name} PROPERTIES EXPORT_NAME ${name})
  mgpu_add_member(${name} ARCHIVE mgpu_${name} DEVICE ${root}/bitcode/archive/selector.cpp TARGETS ${ARGN}
                  FLAGS -DMGPU_BACKEND=${backend})
  add_dependencies(mgpu-helpers mgpu_${name})
  install(TARGETS mgpu_${name} EXPORT mgpu ARCHIVE)
endfunction()

mgpu_add_selector(reference reference ${host_device} ${vendors})
foreach(target IN LISTS host_device mgpu_link_targets)
  mgpu_add_selector(reference reference_${target} ${target})
endforeach()
mgpu_add_selector(fast fast ${vendors})
foreach(target IN LISTS mgpu_link_targets)
  mgpu_add_selector(fast fast_${target} ${target})
endforeach()

if(vendors)
  include(DeviceLink.cmake)
  include(driver/Driver.cmake)
endif()
