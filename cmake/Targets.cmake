# Checks the options, and finds the tools that the chosen targets need.

set(known_options MGPU_TARGETS MGPU_ROUTINES MGPU_FLANG MGPU_OPENMP_19 MGPU_CUDA_PATH MGPU_OCML
    MGPU_OCML_LICENSE MGPU_PROGRAM_TARGET MGPU_GPU_TEST_PRECISIONS MGPU_BUILD_ILP64 MGPU_BUILD_INFO
    MGPU_BUILD_EXAMPLES MGPU_BUILD_BENCHMARK MGPU_ROCM_PATH MGPU_ALL_TESTS)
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

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT CMAKE_CXX_COMPILER_VERSION MATCHES "^(19|2[0-2])\\.")
  message(FATAL_ERROR "mgpu builds with clang 19 to 22, not ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Run scripts/setup, then cmake --preset default.")
endif()
string(REGEX MATCH "^[0-9]+" mgpu_llvm_major ${CMAKE_CXX_COMPILER_VERSION})
set(newest_llvm ${mgpu_llvm_major})
if(MGPU_FLANG)
  set(newest_llvm 22)
endif()

# Sets mgpu_family_TARGET, mgpu_cores_TARGET and mgpu_least_llvm_TARGET for each row of the table of GPUs.
set(table ${PROJECT_SOURCE_DIR}/backends/runtime/gpu_targets.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} text)
set(row "\"([^\"]+)\", Gpu::([a-z0-9_]+), MatrixCores::([a-z0-9]+), ([0-9]+), Built::([a-z_]+)")
string(REGEX MATCHALL ${row} rows "${text}")
set(known_targets host)
set(default_targets host)
foreach(text IN LISTS rows)
  string(REGEX MATCH ${row} text ${text})
  list(APPEND known_targets ${CMAKE_MATCH_1})
  set(mgpu_family_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
  set(mgpu_cores_${CMAKE_MATCH_1} ${CMAKE_MATCH_3})
  set(mgpu_least_llvm_${CMAKE_MATCH_1} ${CMAKE_MATCH_4})
  if(CMAKE_MATCH_5 STREQUAL "by_default" AND CMAKE_MATCH_4 LESS_EQUAL newest_llvm)
    list(APPEND default_targets ${CMAKE_MATCH_1})
  endif()
endforeach()
list(REMOVE_ITEM known_targets nvptx)

string(REPLACE default "${default_targets}" mgpu_targets "${MGPU_TARGETS}")
string(REGEX MATCHALL "[^;, ]+" mgpu_targets "${mgpu_targets}")
list(REMOVE_DUPLICATES mgpu_targets)
set(unknown_targets ${mgpu_targets})
list(REMOVE_ITEM unknown_targets ${known_targets})
if(unknown_targets OR NOT mgpu_targets)
  list(JOIN known_targets ", " choices)
  message(FATAL_ERROR "Unknown target '${unknown_targets}' in MGPU_TARGETS. The targets are ${choices}.")
endif()
set(mgpu_families "")
foreach(target IN LISTS mgpu_targets)
  list(APPEND mgpu_families ${mgpu_family_${target}})
  if(mgpu_least_llvm_${target} GREATER newest_llvm)
    message(FATAL_ERROR "${target} needs clang ${mgpu_least_llvm_${target}} or later, since earlier ones "
                        "lack it or make wrong code for it. Run scripts/setup fortran and give "
                        "-DMGPU_FLANG=flang-22, which has clang 22 beside it, or take ${target} out of "
                        "MGPU_TARGETS.")
  endif()
endforeach()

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
# Those that a user's link can name. AMD's generic code objects serve only host calls.
set(mgpu_link_targets ${mgpu_gpu_targets})
list(FILTER mgpu_link_targets EXCLUDE REGEX "-generic$")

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
# Where ROCm, conda and Debian keep them.
find_file(mgpu_ocml ocml.bc PATHS ${MGPU_ROCM_PATH} NO_DEFAULT_PATH NO_CACHE
          PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode)
find_file(mgpu_ocml_license NAMES LICENSE.TXT copyright PATHS ${MGPU_ROCM_PATH} NO_DEFAULT_PATH NO_CACHE
          PATH_SUFFIXES share/doc/ROCm-Device-Libs share/doc/rocm-device-libs)
foreach(option IN ITEMS MGPU_OCML MGPU_OCML_LICENSE)
  string(TOLOWER ${option} file)
  if(${option})
    set(${file} ${${option}})
  endif()
  if(mgpu_amd_targets AND NOT EXISTS "${${file}}")
    message(FATAL_ERROR "The AMD targets need ocml from AMD's device libraries, and its licence. Neither "
                        "${option} ('${${option}}') nor MGPU_ROCM_PATH ('${MGPU_ROCM_PATH}') leads to "
                        "that file. Run scripts/setup, or set one of them.")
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

set(mgpu_clang_22 "")
if(mgpu_llvm_major EQUAL 22)
  set(mgpu_clang_22 ${CMAKE_CXX_COMPILER})
  set(mgpu_llvm_22_root ${mgpu_llvm_root})
elseif(MGPU_FLANG)
  set(mgpu_clang_22 ${mgpu_flang_root}/bin/clang++)
  set(mgpu_llvm_22_root ${mgpu_flang_root})
endif()
