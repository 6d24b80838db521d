# Checks the options, and finds the tools that the chosen targets need.

set(known_options MGPU_TARGETS MGPU_ROUTINES MGPU_FLANG MGPU_OPENMP_19 MGPU_CUDA_PATH MGPU_OCML
    MGPU_OCML_LICENSE MGPU_PROGRAM_TARGET MGPU_GPU_TEST_PRECISIONS MGPU_BUILD_ILP64 MGPU_BUILD_INFO
    MGPU_BUILD_EXAMPLES MGPU_BUILD_BENCHMARK MGPU_ROCM_PATH MGPU_ALL_SIMULATORS)
get_cmake_property(given_options CACHE_VARIABLES)
list(FILTER given_options INCLUDE REGEX "^MGPU_")
list(REMOVE_ITEM given_options ${known_options})
if(given_options)
  foreach(option IN LISTS given_options)
    unset(${option} CACHE) # or the corrected command would fail too
  endforeach()
  list(JOIN known_options ", " choices)
  message(FATAL_ERROR "Unknown option ${given_options}. The options are ${choices}.")
endif()

set(known_targets host gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1200 sm_80 sm_90)
string(REGEX MATCHALL "[^;, ]+" mgpu_targets "${MGPU_TARGETS}")
list(REMOVE_DUPLICATES mgpu_targets)
set(unknown_targets ${mgpu_targets})
list(REMOVE_ITEM unknown_targets ${known_targets})
if(unknown_targets OR NOT mgpu_targets)
  list(JOIN known_targets ", " choices)
  message(FATAL_ERROR "Unknown target '${unknown_targets}' in MGPU_TARGETS. The targets are ${choices}.")
endif()

string(REGEX MATCHALL "[^;, ]+" mgpu_routines "${MGPU_ROUTINES}")
if(mgpu_routines AND ((BUILD_TESTING AND PROJECT_IS_TOP_LEVEL) OR MGPU_BUILD_INFO
                      OR MGPU_BUILD_BENCHMARK))
  message(FATAL_ERROR "mgpu's own programs need all routines. With MGPU_ROUTINES, turn off "
                      "MGPU_BUILD_INFO, MGPU_BUILD_BENCHMARK and BUILD_TESTING.")
endif()

set(mgpu_amd_targets ${mgpu_targets})
list(FILTER mgpu_amd_targets INCLUDE REGEX "^gfx")
set(mgpu_nvidia_targets ${mgpu_targets})
list(FILTER mgpu_nvidia_targets INCLUDE REGEX "^sm_")
set(mgpu_gpu_targets ${mgpu_amd_targets} ${mgpu_nvidia_targets})

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^(19|22)\\.")
  message(FATAL_ERROR "mgpu builds with clang 19 or 22, not ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Run scripts/setup, then cmake --preset default.")
endif()
file(REAL_PATH ${CMAKE_CXX_COMPILER} clang)
cmake_path(GET clang PARENT_PATH mgpu_llvm_bin)
cmake_path(GET mgpu_llvm_bin PARENT_PATH mgpu_llvm_root)
execute_process(COMMAND ${clang} -print-target-triple OUTPUT_VARIABLE mgpu_host_triple
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_program(mgpu_packager clang-offload-packager PATHS ${mgpu_llvm_bin} NO_DEFAULT_PATH REQUIRED)

if(mgpu_nvidia_targets AND NOT EXISTS "${MGPU_CUDA_PATH}/bin/ptxas")
  message(FATAL_ERROR "The NVIDIA targets need CUDA 12's tools, and MGPU_CUDA_PATH "
                      "('${MGPU_CUDA_PATH}') has no bin/ptxas. Run scripts/setup, or take the sm_ "
                      "targets out of MGPU_TARGETS.")
endif()
foreach(option IN ITEMS MGPU_OCML MGPU_OCML_LICENSE)
  if(mgpu_amd_targets AND NOT EXISTS "${${option}}")
    message(FATAL_ERROR "The AMD targets need ocml from AMD's device libraries, and ${option} "
                        "('${${option}}') does not exist. Run scripts/setup, or name the file.")
  endif()
endforeach()

set(mgpu_plugin_llvms ${mgpu_llvm_root})
if(MGPU_FLANG)
  find_program(mgpu_flang NAMES ${MGPU_FLANG} NO_CACHE)
  execute_process(COMMAND ${mgpu_flang} --version OUTPUT_VARIABLE flang_version)
  if(NOT flang_version MATCHES "flang version 22\\.")
    message(FATAL_ERROR "MGPU_FLANG is '${MGPU_FLANG}', and must name flang 22. Run scripts/setup "
                        "fortran, and give -DMGPU_FLANG=flang-22.")
  endif()
  file(REAL_PATH ${mgpu_flang} flang)
  string(REGEX REPLACE "/bin/[^/]*$" "" mgpu_flang_root ${flang})
  list(APPEND mgpu_plugin_llvms ${mgpu_flang_root})
endif()
foreach(llvm IN LISTS mgpu_plugin_llvms)
  if(mgpu_gpu_targets AND NOT EXISTS "${llvm}/include/llvm/Passes/PassBuilder.h")
    message(FATAL_ERROR "The plugin for the GPU targets needs LLVM's headers in ${llvm}/include. "
                        "Run scripts/setup.")
  endif()
endforeach()

# Clang 19 omits the waits for gfx12's hazards (llvm-project 100067, 118750). Its bitcode is right.
set(mgpu_clang_22 "")
if(CMAKE_CXX_COMPILER_VERSION MATCHES "^22\\.")
  set(mgpu_clang_22 ${CMAKE_CXX_COMPILER})
elseif(MGPU_FLANG AND EXISTS ${mgpu_flang_root}/bin/clang++)
  set(mgpu_clang_22 ${mgpu_flang_root}/bin/clang++)
elseif(mgpu_targets MATCHES "gfx12")
  message(FATAL_ERROR "gfx1200 needs clang 22, since clang 19 makes wrong code for it. Run "
                      "scripts/setup fortran and give -DMGPU_FLANG=flang-22, which has clang 22 "
                      "beside it, or take gfx1200 out of MGPU_TARGETS.")
endif()
