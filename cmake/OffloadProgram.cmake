# For the tests, the demo and the benchmark, which link mgpu as a user's program would.

# The flags that docs/linking.md gives for a target.
function(mgpu_offload_flags target compile_variable link_variable)
  if(target STREQUAL "host")
    set(compile -fopenmp -fopenmp-targets=${mgpu_host_triple} -foffload-lto)
  elseif(target MATCHES "^gfx")
    set(compile -fopenmp --offload-arch=${target} -nogpulib)
    set(link -lomptarget.devicertl)
  else()
    set(compile -fopenmp --offload-arch=${target} -foffload-lto --cuda-path=${MGPU_CUDA_PATH}
        -Wno-unknown-cuda-version)
  endif()
  # LLVM 19's device link crashes at -O0.
  set(${compile_variable} -O2 ${compile} PARENT_SCOPE)
  set(${link_variable} -O2 ${compile} ${link} -Wl,-rpath,${mgpu_llvm_root}/lib PARENT_SCOPE)
endfunction()

function(mgpu_offload_to name target)
  string(SUBSTRING ${target} 0 3 vendor)
  if(NOT mgpu_targets MATCHES "${vendor}")
    message(FATAL_ERROR "MGPU_PROGRAM_TARGET is ${target}, which MGPU_TARGETS does not serve.")
  endif()
  mgpu_offload_flags(${target} compile link)
  target_compile_options(${name} PRIVATE ${compile} ${mgpu_warnings})
  target_link_options(${name} PRIVATE ${link})
  target_link_libraries(${name} PRIVATE mgpu::mgpu m)
endfunction()

function(mgpu_add_offload_program name target)
  add_executable(${name} ${ARGN})
  mgpu_offload_to(${name} ${target})
endfunction()
