# Compiles one source for one target, into bitcode for the archive. A target is one of MGPU_TARGETS, or
# amdgpu or nvptx for a vendor's generic image.

set(mgpu_warnings -Wall -Wextra -Wno-undefined-inline -Wno-pass-failed -Wno-unknown-assumption)
set(mgpu_language_flags -std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics
    -fvisibility=hidden -ffp-contract=on -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
    -ffile-prefix-map=${PROJECT_BINARY_DIR}/=)
# Every helper is inlined here, so that no two images share a function of one name.
set(mgpu_gpu_flags -nogpulib -fconvergent-functions -fno-vectorize -fno-slp-vectorize
    -mllvm -inline-threshold=1000000 -mllvm -amdgpu-inline-max-bb=0)
# Inlining level by level optimises a kernel's code again at each level, which takes twice as long.
# The bodies for users' kernels need it, or AMD's links leave local arrays in scratch memory.
set(mgpu_inline_at_once -mllvm -force-attribute=alwaysinline)
# Copies of a loop's body take room, and a user's link can make them once it knows the sizes.
set(mgpu_rolled_loops -mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false)

# Clang 19 lacks these, so their bitcode is compiled as for an older GPU.
set(mgpu_compiled_as_gfx950 gfx942)
set(mgpu_compiled_as_gfx1250 gfx1030)
set(mgpu_compiled_as_gfx1251 gfx1030)
set(mgpu_compiled_as_sm_100 sm_80)
set(mgpu_compiled_as_sm_120 sm_80)

# Sets image_triple, image_arch, image_processor and image_flags.
function(mgpu_describe_target target)
  set(arch ${target})
  if(target MATCHES "^(host|amdgpu|nvptx)$")
    set(arch generic)
  endif()
  set(processor ${target})
  if(mgpu_compiled_as_${target})
    set(processor ${mgpu_compiled_as_${target}})
  elseif(target STREQUAL "nvptx")
    set(processor sm_70)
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
    string(REGEX REPLACE "^sm_" "" sm ${processor})
    set(flags ${mgpu_gpu_flags} -DMGPU_TARGET_HEADER=<backends/nvptx/device/target.hpp> -DMGPU_SM=${sm}
        -DMGPU_MATH_HEADER=<backends/nvptx/device/math.hpp> --cuda-path=${MGPU_CUDA_PATH}
        -Wno-unknown-cuda-version)
  endif()
  set(image_triple ${triple} PARENT_SCOPE)
  set(image_arch ${arch} PARENT_SCOPE)
  set(image_processor ${processor} PARENT_SCOPE)
  set(image_flags ${mgpu_language_flags} ${mgpu_warnings} -I${PROJECT_SOURCE_DIR}
      -I${PROJECT_BINARY_DIR}/generated -O2 ${flags} PARENT_SCOPE)
endfunction()

function(mgpu_compile output source)
  cmake_path(GET output FILENAME name)
  # Bitcode records the path as given, and the archive must not depend on the checkout's folder.
  # A relative path would still name that, from a build outside it.
  cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} is_generated)
  cmake_path(IS_PREFIX PROJECT_SOURCE_DIR ${source} NORMALIZE is_in_checkout)
  if(is_in_checkout AND NOT is_generated)
    file(RELATIVE_PATH unit ${PROJECT_SOURCE_DIR} ${source})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/units/${unit} CONTENT "#include \"${source}\"\n")
    set(source ${PROJECT_BINARY_DIR}/units/${unit})
  endif()
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE given)
  set(launcher ${CMAKE_CXX_COMPILER_LAUNCHER})
  set(depfile -MD -MF ${output}.d)
  if(mgpu_llvm_major GREATER_EQUAL 21 AND "hip" IN_LIST ARGN)
    # Here the driver ignores -MF, and a cache would not restore the file that these write.
    set(launcher "")
    set(depfile -dependency-file ${output}.d -MT ${output} -sys-header-deps)
    list(TRANSFORM depfile PREPEND -Xclang=)
  endif()
  add_custom_command(OUTPUT ${output}
    COMMAND ${launcher} ${CMAKE_CXX_COMPILER} ${ARGN} ${depfile} ${given} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d COMMENT "Compiling ${name}" VERBATIM)
endfunction()

# Makes bitcode that takes its processor, and its version of code object, from whoever compiles it next.
# Further arguments are passes to run.
function(mgpu_drop_processor output ir)
  list(TRANSFORM ARGN PREPEND -passes= OUTPUT_VARIABLE passes)
  add_custom_command(OUTPUT ${output}
    COMMAND sed -E -e "s/ \"target-(cpu|features)\"=\"[^\"]*\"//g" -e s/amdhsa_code_object_version/unused/
            -e "s/\"amdgpu-no-agpr\"/& \"amdgpu-agpr-alloc\"=\"0\"/" # its name from LLVM 21 on
            ${ir} | ${mgpu_llvm_bin}/opt --disable-verify --preserve-bc-uselistorder=false ${passes} -o ${output}
    DEPENDS ${ir} COMMENT "" VERBATIM)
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
    list(APPEND image_flags -march=${image_processor} --cuda-feature=+ptx78)
  elseif(image_triple MATCHES "^amdgcn")
    list(APPEND image_flags -Xclang -mcode-object-version=none)
    if(image_arch STREQUAL "generic")
      list(APPEND image_flags -Xclang -target-feature -Xclang +dpp)
    else()
      list(APPEND image_flags -mcpu=${image_processor})
    endif()
  endif()
  set(flags --target=${image_triple} ${image_flags} ${mgpu_rolled_loops} ${ARGN}
      -Xclang -no-emit-llvm-uselists -emit-llvm)
  if(mgpu_compiled_as_${target})
    mgpu_compile(${output}.ll ${source} ${flags} -S)
    mgpu_drop_processor(${output} ${output}.ll)
  else()
    mgpu_compile(${output} ${source} ${flags} -c)
  endif()
endfunction()
