# Compiles one source for one target: into bitcode for the archive, or into a code object.
# A target is one of MGPU_TARGETS, or amdgpu or nvptx for a vendor's generic image.

set(mgpu_warnings -Wall -Wextra -Wno-undefined-inline -Wno-pass-failed -Wno-unknown-assumption)
set(mgpu_language_flags -std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics
    -fvisibility=hidden -ffp-contract=on -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
    -ffile-prefix-map=${PROJECT_BINARY_DIR}/=)
# Every helper is inlined here, so that no two images share a function of one name.
set(mgpu_gpu_flags -nogpulib -fconvergent-functions -fno-vectorize -fno-slp-vectorize
    -mllvm -inline-threshold=1000000 -mllvm -amdgpu-inline-max-bb=0)
# Copies of a loop's body take room, and a user's link can make them once it knows the sizes.
set(mgpu_rolled_loops -mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false)

# Sets image_triple, image_arch and image_flags.
function(mgpu_describe_target target)
  set(arch ${target})
  if(target MATCHES "^(host|amdgpu|nvptx)$")
    set(arch generic)
  endif()
  if(target STREQUAL "host")
    set(triple ${mgpu_host_triple})
    set(flags -fPIC -DMGPU_TARGET_HEADER=<backends/host/device/target.hpp>)
  elseif(target MATCHES "^(gfx|amdgpu)")
    set(triple amdgcn-amd-amdhsa)
    set(flags ${mgpu_gpu_flags} -DMGPU_TARGET_HEADER=<backends/amdgpu/device/target.hpp>
        -DMGPU_MATH_HEADER=<backends/amdgpu/device/math.hpp>)
  else()
    set(triple nvptx64-nvidia-cuda)
    string(REGEX REPLACE "^sm_" "" sm ${target})
    string(REPLACE nvptx 70 sm ${sm})
    set(flags ${mgpu_gpu_flags} -DMGPU_TARGET_HEADER=<backends/nvptx/device/target.hpp> -DMGPU_SM=${sm}
        -DMGPU_MATH_HEADER=<backends/nvptx/device/math.hpp> --cuda-path=${MGPU_CUDA_PATH}
        -Wno-unknown-cuda-version)
    set(image_sm ${sm} PARENT_SCOPE)
  endif()
  set(image_triple ${triple} PARENT_SCOPE)
  set(image_arch ${arch} PARENT_SCOPE)
  set(image_flags ${mgpu_language_flags} ${mgpu_warnings} -I${PROJECT_SOURCE_DIR}
      -I${PROJECT_BINARY_DIR}/generated -O2 ${flags} PARENT_SCOPE)
endfunction()

function(mgpu_compile compiler output source)
  cmake_path(GET output FILENAME name)
  # Bitcode records the path as given, and the archive must not depend on the checkout's folder.
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE given)
  set(launcher ${CMAKE_CXX_COMPILER_LAUNCHER})
  set(depfile -MD -MF ${output}.d)
  if(compiler STREQUAL mgpu_clang_22 AND "hip" IN_LIST ARGN)
    # Here clang 22's driver ignores -MF, and a cache would not restore the file that these write.
    set(launcher "")
    set(depfile -dependency-file ${output}.d -MT ${output} -sys-header-deps)
    list(TRANSFORM depfile PREPEND -Xclang=)
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${launcher} ${compiler} ${ARGN} ${depfile} ${given} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d COMMENT "Compiling ${name}" VERBATIM)
endfunction()

# Further arguments are flags.
function(mgpu_compile_bitcode output source target)
  mgpu_describe_target(${target})
  if(target STREQUAL "host")
    # As on the GPUs. It keeps the questions of link_warnings.hpp out of the branches on them.
    list(APPEND image_flags -fconvergent-functions -fno-vectorize -fno-slp-vectorize)
  else()
    # With a fixed denormal mode, callers that flush denormals would not inline the library.
    list(APPEND image_flags -nostdlibinc -fdenormal-fp-math=dynamic)
  endif()
  if(image_triple MATCHES "^nvptx")
    list(APPEND image_flags -march=sm_${image_sm} --cuda-feature=+ptx78)
  elseif(image_triple MATCHES "^amdgcn")
    list(APPEND image_flags -Xclang -mcode-object-version=none)
    if(image_arch STREQUAL "generic")
      list(APPEND image_flags -Xclang -target-feature -Xclang +dpp)
    else()
      list(APPEND image_flags -mcpu=${target})
    endif()
  endif()
  mgpu_compile(${CMAKE_CXX_COMPILER} ${output} ${source} --target=${image_triple} ${image_flags}
               ${mgpu_rolled_loops} ${ARGN} -Xclang -no-emit-llvm-uselists -emit-llvm -c)
endfunction()

# Further arguments are flags.
function(mgpu_compile_kernels output source target)
  mgpu_describe_target(${target})
  list(APPEND image_flags -DMGPU_GPU=Gpu::${target} --offload-device-only -fuse-cuid=none ${ARGN})
  set(compiler ${CMAKE_CXX_COMPILER})
  if(target MATCHES "^gfx12")
    set(compiler ${mgpu_clang_22})
  endif()
  if(image_triple MATCHES "^amdgcn")
    mgpu_compile(${compiler} ${output} ${source} -x hip --offload-arch=${target} --no-gpu-bundle-output
                 ${image_flags} -mcode-object-version=4 -c) # which ROCm 5, 6 and 7 all load
  else()
    mgpu_compile(${compiler} ${output} ${source} -x cuda --offload-arch=sm_${image_sm}
                 --cuda-feature=+ptx78 ${image_flags} -S)
  endif()
endfunction()

# Makes a compressed code object, STEM.TARGET, for each of TARGETS. For NVIDIA it is a cubin or, for
# the generic target, PTX. Unless the kernels are TUNED, all cubins come from that one PTX.
function(mgpu_compile_code_objects stem source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "TUNED" "" "TARGETS;FLAGS")
  set(codes "")
  set(outputs "")
  set(sharing -DMGPU_SHARES_PTX)
  if(arg_TUNED)
    set(sharing "")
  endif()
  foreach(target IN LISTS arg_TARGETS)
    set(code ${stem}.${target}.elf)
    if(target MATCHES "^gfx")
      mgpu_compile_kernels(${code} ${source} ${target} ${arg_FLAGS})
    elseif(target STREQUAL "nvptx")
      set(code ${stem}.nvptx.ptx)
      mgpu_compile_kernels(${code} ${source} nvptx ${arg_FLAGS} ${sharing})
    else()
      set(ptx ${stem}.nvptx.ptx)
      if(arg_TUNED)
        set(ptx ${stem}.${target}.ptx)
        mgpu_compile_kernels(${ptx} ${source} ${target} ${arg_FLAGS})
      endif()
      # Clang would ask ptxas for -O2, at which gemm is some percent slower.
      add_custom_command(OUTPUT ${code}
        COMMAND ${MGPU_CUDA_PATH}/bin/ptxas -O3 --gpu-name ${target} ${ptx} -o ${code}
        DEPENDS ${ptx} COMMENT "" VERBATIM)
    endif()
    list(APPEND codes ${code})
    list(APPEND outputs ${stem}.${target})
  endforeach()
  set(compress ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compress.py)
  add_custom_command(OUTPUT ${outputs} COMMAND ${Python3_EXECUTABLE} -IS ${compress} ${codes}
                     DEPENDS ${codes} ${compress} COMMENT "" VERBATIM)
endfunction()
