# Compiles a source of whole-GPU kernels into code objects. The optimiser takes two thirds of the time,
# so it runs once for each family of GPUs or, unless the kernels are TUNED, once for each vendor and
# wave size. With BY_CORES, it runs for each generation of matrix cores.
# Only the code generator runs for each target.

# A target of each generation that has a builtin for all of its instructions.
set(mgpu_model_of_none gfx1030)
set(mgpu_model_of_cdna1 gfx908)
set(mgpu_model_of_cdna2 gfx90a)
set(mgpu_model_of_cdna3 gfx942)
set(mgpu_model_of_cdna4 gfx950)
set(mgpu_model_of_rdna3 gfx1100)
set(mgpu_model_of_rdna4 gfx1200)
set(mgpu_model_of_ampere sm_80)

# Makes PTX, or AMD's bitcode, as for the target `model`. Further arguments are flags.
function(mgpu_optimise_kernels output source model)
  mgpu_describe_target(${model})
  set(family ${model})
  if(mgpu_family_${model})
    set(family ${mgpu_family_${model}})
  endif()
  list(APPEND image_flags --offload-arch=${image_processor} -DMGPU_GPU=Gpu::${family}
       --offload-device-only -fuse-cuid=none ${ARGN} -S)
  if(image_triple MATCHES "^amdgcn")
    mgpu_compile(${output}.ll ${source} -x hip --no-gpu-bundle-output ${image_flags} -emit-llvm)
    # LLVM 22's code generator lacks this pass, and would reach all arrays by flat instructions.
    mgpu_drop_processor(${output} ${output}.ll infer-address-spaces)
  else()
    mgpu_compile(${output} ${source} -x cuda --cuda-feature=+ptx78 -fno-verbose-asm ${image_flags})
  endif()
endfunction()

function(mgpu_generate_code output optimised target)
  if(target MATCHES "^gfx")
    set(compiler ${CMAKE_CXX_COMPILER})
    if(mgpu_least_llvm_${target} GREATER mgpu_llvm_major)
      set(compiler ${mgpu_clang_22})
    endif()
    set(repair "")
    if(compiler STREQUAL mgpu_clang_22)
      set(repair $<TARGET_FILE:mgpu_else_hoisting>)
    endif()
    list(TRANSFORM repair PREPEND -fplugin= OUTPUT_VARIABLE with_repair)
    set(version 4) # which ROCm 5, 6 and 7 all load
    if(target MATCHES "generic")
      set(version 6)
    elseif(target MATCHES "^gfx125")
      set(version 5)
    endif()
    cmake_path(RELATIVE_PATH optimised BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_VARIABLE given)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${compiler} --target=amdgcn-amd-amdhsa -mcpu=${target} -O2 -w
              -nogpulib -mcode-object-version=${version} -Xclang -disable-llvm-passes ${with_repair}
              -c -x ir ${given} -o ${output}.o
      COMMAND ${mgpu_llvm_bin}/ld.lld -shared --no-undefined --discard-all ${output}.o -o ${output}
      BYPRODUCTS ${output}.o DEPENDS ${optimised} ${repair} COMMENT "" VERBATIM)
  else()
    if(target STREQUAL "sm_90")
      set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/await_earlier_kernels.sed)
      add_custom_command(OUTPUT ${output}.ptx COMMAND sed -f ${script} ${optimised} > ${output}.ptx
                         DEPENDS ${optimised} ${script} COMMENT "" VERBATIM)
      set(optimised ${output}.ptx)
    endif()
    # Clang would ask ptxas for -O2, at which gemm is some percent slower.
    add_custom_command(OUTPUT ${output}
      COMMAND ${MGPU_CUDA_PATH}/bin/ptxas -O3 --gpu-name ${target} ${optimised} -o ${output}
      DEPENDS ${optimised} COMMENT "" VERBATIM)
  endif()
endfunction()

# Further arguments are TARGET=FILE.
function(mgpu_pack pack)
  list(TRANSFORM ARGN REPLACE "^[^=]*=(.*)" "\\1" OUTPUT_VARIABLE files)
  set(compress ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compress.py)
  add_custom_command(OUTPUT ${pack} COMMAND ${Python3_EXECUTABLE} -IS ${compress} ${pack} ${ARGN}
                     DEPENDS ${files} ${compress} COMMENT "" VERBATIM)
endfunction()

# Hopper's own instructions run on no other GPU, so the pack has one member whatever the targets.
function(mgpu_compile_for_hopper stem source)
  mgpu_optimise_kernels(${stem}.sm_90a.ptx ${source} sm_90 ${ARGN} --cuda-feature=+ptx85
                        --no-offload-arch=sm_90 --offload-arch=sm_90a)
  mgpu_generate_code(${stem}.sm_90a.elf ${stem}.sm_90a.ptx sm_90a)
  mgpu_pack(${stem}.nvptx sm_90a=${stem}.sm_90a.elf)
endfunction()

# Makes STEM.TARGET.elf for each of TARGETS, which are all of one VENDOR, and their pack STEM.VENDOR.
# The target nvptx stays PTX.
function(mgpu_compile_code_objects stem source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "TUNED;BY_CORES" "VENDOR" "TARGETS;FLAGS")
  set(made "")
  set(codes "")
  foreach(target IN LISTS arg_TARGETS)
    set(family ${mgpu_family_${target}})
    set(flags ${arg_FLAGS})
    if(arg_BY_CORES)
      string(REPLACE hopper ampere cores ${mgpu_cores_${target}}) # whose mma.sync is the same
      set(family ${mgpu_model_of_${cores}})
      list(APPEND flags -DMGPU_CORES=${cores})
      if(arg_VENDOR STREQUAL "nvptx")
        list(APPEND flags --cuda-feature=+ptx85)
      endif()
    elseif(NOT arg_TUNED)
      string(REGEX REPLACE "^gfx9.*" gfx90a family ${family})
      string(REGEX REPLACE "^sm_.*" nvptx family ${family})
      list(APPEND flags -DMGPU_SERVES_MANY_FAMILIES)
    endif()
    set(optimised ${stem}.${family}.ptx)
    if(arg_VENDOR STREQUAL "amdgpu")
      set(optimised ${stem}.${family}.ir)
    endif()
    if(NOT family IN_LIST made)
      mgpu_optimise_kernels(${optimised} ${source} ${family} ${flags})
      list(APPEND made ${family})
    endif()
    if(target STREQUAL "nvptx")
      list(APPEND codes nvptx=${optimised})
      continue()
    elseif(target STREQUAL "gfx1251" AND "gfx1250" IN_LIST arg_TARGETS)
      set(relabel ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/relabel.py)
      add_custom_command(OUTPUT ${stem}.gfx1251.elf
        COMMAND ${Python3_EXECUTABLE} -IS ${relabel} ${stem}.gfx1250.elf ${stem}.gfx1251.elf
        DEPENDS ${stem}.gfx1250.elf ${relabel} COMMENT "" VERBATIM)
    else()
      mgpu_generate_code(${stem}.${target}.elf ${optimised} ${target})
    endif()
    list(APPEND codes ${target}=${stem}.${target}.elf)
  endforeach()
  mgpu_pack(${stem}.${arg_VENDOR} ${codes})
endfunction()
