cmake_minimum_required(VERSION 3.25)
project(mgpu VERSION 0.1.0 DESCRIPTION "Vendor-neutral GPU math library" LANGUAGES C CXX)

set(MGPU_TARGETS default CACHE STRING
    "The targets to build: host, rows of backends/runtime/gpu_targets.hpp, or default")
set(MGPU_ROUTINES "" CACHE STRING "The routines to build, such as dgemm or getrf, if not all")
set(MGPU_FLANG "" CACHE STRING "flang 22, if Fortran is to call mgpu inside kernels")
set(MGPU_OPENMP_19 "" CACHE PATH
    "LLVM 19's OpenMP libraries for links by a later LLVM, if they are not in llvm-19 beside it")
set(MGPU_CUDA_PATH "" CACHE PATH "A CUDA 12 toolkit, needed for the NVIDIA targets")
set(MGPU_ROCM_PATH /usr CACHE PATH "The prefix of ocml and of HIP's and rocPRIM's headers, for the AMD targets")
set(MGPU_OCML "" CACHE FILEPATH "AMD's math library for the AMD targets, if not MGPU_ROCM_PATH's")
set(MGPU_OCML_LICENSE "" CACHE FILEPATH "Its licence, which is installed beside mgpu's")
set(MGPU_PROGRAM_TARGET host CACHE STRING
    "Where the demo, the benchmark and the GPU tests run: host, or any architecture such as sm_86")
set(MGPU_GPU_TEST_PRECISIONS "s;d;c;z" CACHE STRING
    "The precisions in which the test suite is linked for a GPU, at minutes each")
option(MGPU_BUILD_ILP64 "Also build libmgpu_ilp64, for 8-byte integers" OFF)
option(MGPU_BUILD_INFO "Build mgpu-info and mgpu-tune, which need fmt and nlohmann-json"
       ${PROJECT_IS_TOP_LEVEL})
option(MGPU_BUILD_EXAMPLES "Build the demo" OFF)
option(MGPU_BUILD_BENCHMARK "Build the benchmark" OFF)
option(BUILD_TESTING "Build the tests" OFF)

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Images.cmake)
include(cmake/CodeObjects.cmake)
include(cmake/OffloadProgram.cmake)
include(cmake/UseBackend.cmake)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# With these, a shared BLAS may stand on either side of -lmgpu: mgpu's names still get the calls,
# and the BLAS stays in the program for those on host arrays.
set(mgpu_link_flags -Wl,-u,mgpu_host_names,--no-as-needed)
# That takes every routine, and this drops those that are not called, with their GPU code. Under lld
# it relies on bitcode/driver/clang-linker-wrapper.in, which only a build for GPUs has.
if(mgpu_gpu_targets)
  string(APPEND mgpu_link_flags ,--gc-sections)
endif()

add_subdirectory(bitcode)
include(cmake/FortranModule.cmake)
if(MGPU_BUILD_INFO)
  add_subdirectory(tools)
endif()

if(MGPU_BUILD_BENCHMARK) # early, so that its long link has other work beside it
  add_subdirectory(bench)
endif()
if(BUILD_TESTING AND PROJECT_IS_TOP_LEVEL)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MGPU_BUILD_EXAMPLES)
  add_subdirectory(examples/demo examples)
endif()

include(cmake/Package.cmake)
