add_executable(mgpu-forwarding forwarding.cpp)
target_compile_features(mgpu-forwarding PRIVATE cxx_std_20)
target_compile_options(mgpu-forwarding PRIVATE ${mgpu_warnings})
target_link_libraries(mgpu-forwarding PRIVATE mgpu::mgpu)

add_executable(mgpu-bench-copy copy.cpp)
target_compile_features(mgpu-bench-copy PRIVATE cxx_std_20)
target_compile_options(mgpu-bench-copy PRIVATE ${mgpu_warnings})
target_link_libraries(mgpu-bench-copy PRIVATE mgpu::host)

# What scripts/sweep needs. For calls in kernels, it first writes a program for each routine.
add_custom_target(mgpu-sweep DEPENDS mgpu_host)
file(GLOB sweep_programs CONFIGURE_DEPENDS ${PROJECT_BINARY_DIR}/in_kernels/*.cpp)
foreach(source IN LISTS sweep_programs)
  cmake_path(GET source STEM program)
  add_library(${program} MODULE EXCLUDE_FROM_ALL ${source})
  mgpu_offload_to(${program} ${MGPU_PROGRAM_TARGET})
  if(program MATCHES "_reference$")
    mgpu_use_backend(${program} reference)
  endif()
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
  target_compile_features(${program} PRIVATE cxx_std_20)
  set_target_properties(${program} PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/in_kernels)
  add_dependencies(mgpu-sweep ${program})
endforeach()

# Its peers are NVIDIA's libraries.
if(MGPU_PROGRAM_TARGET MATCHES "^sm_")
  mgpu_add_offload_program(mgpu-bench ${MGPU_PROGRAM_TARGET} main.cpp harness.cpp gemm_cases.cpp
                           getrf_cases.cpp potrf_cases.cpp fused_cases.cpp axes_cases.cpp
                           vector_cases.cpp
                           gpu_blas_cases.cpp gpu_lapack_cases.cpp batch_cases.cpp cuda_cases.cpp
                           mixed_cases.cpp csrmv_cases.cpp cg_cases.cpp libm_cases.cpp libm_kernels.cpp)
  find_library(cholmod cholmod REQUIRED)
  target_link_libraries(mgpu-bench PRIVATE ${cholmod})
  target_include_directories(mgpu-bench PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_features(mgpu-bench PRIVATE cxx_std_20)
  target_compile_definitions(mgpu-bench PRIVATE BINDING=late)

  # Without mgpu's target, and so without its headers for clang.
  add_library(libm_peer OBJECT libm_kernels.cpp)
  mgpu_offload_flags(${MGPU_PROGRAM_TARGET} compile link)
  target_compile_options(libm_peer PRIVATE ${compile} ${mgpu_warnings})
  target_compile_features(libm_peer PRIVATE cxx_std_20)
  target_compile_definitions(libm_peer PRIVATE BINDING=wrapper_headers)
  target_link_libraries(mgpu-bench PRIVATE libm_peer)

  set(cuda_flags -O2 -fgpu-rdc --offload-new-driver -foffload-lto --cuda-path=${MGPU_CUDA_PATH}
      --offload-arch=${MGPU_PROGRAM_TARGET} -Wno-unknown-cuda-version)
  find_library(cuda_runtime cudart_static PATHS ${MGPU_CUDA_PATH} NO_DEFAULT_PATH REQUIRED
               PATH_SUFFIXES lib64 targets/${CMAKE_SYSTEM_PROCESSOR}-linux/lib)
  foreach(source IN ITEMS cuda_kernels.hip sweep/narrow/squared_relu_layer.hip)
    cmake_path(GET source STEM name)
    add_library(${name} SHARED ${source})
    set_source_files_properties(${source} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -xcuda)
    target_compile_options(${name} PRIVATE ${cuda_flags} ${mgpu_warnings})
    target_link_options(${name} PRIVATE ${cuda_flags} LINKER:--cuda-path=${MGPU_CUDA_PATH},--gc-sections)
    target_link_libraries(${name} PRIVATE mgpu::mgpu ${cuda_runtime})
  endforeach()
  set_property(TARGET squared_relu_layer PROPERTY LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(mgpu-sweep squared_relu_layer)
  target_link_libraries(mgpu-bench PRIVATE cuda_kernels)
endif()

# A program of its own, since it has LLVM 22's OpenMP runtime.
if(MGPU_PROGRAM_TARGET MATCHES "^sm_" AND MGPU_FLANG)
  set(run ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${MGPU_CUDA_PATH}/bin)
  set(flags -O2 -fopenmp --offload-arch=${MGPU_PROGRAM_TARGET})
  set(sources ${CMAKE_CURRENT_SOURCE_DIR}/fortran/solve)
  set(scripts ${PROJECT_BINARY_DIR}/lib/mgpu)
  add_custom_command(OUTPUT mgpu-bench-fortran
    COMMAND ${run} ${mgpu_flang_root}/bin/clang ${flags} -foffload-lto -Wno-unknown-cuda-version
            -I${PROJECT_SOURCE_DIR}/frontends/include -I${PROJECT_BINARY_DIR}/generated/include
            -c ${sources}.c -o solve_in_c.o
    COMMAND ${run} ${mgpu_flang} ${flags} -B${scripts}/flang -B${scripts} ${sources}.f90 solve_in_c.o
            $<TARGET_FILE:mgpu> -o mgpu-bench-fortran
    DEPENDS mgpu ${sources}.c ${sources}.f90 VERBATIM)
  set(arrays ${CMAKE_CURRENT_SOURCE_DIR}/fortran/arrays.f90)
  add_custom_command(OUTPUT mgpu-bench-arrays
    COMMAND ${run} ${mgpu_flang} ${flags} -B${scripts}/flang -B${scripts} ${arrays}
            $<TARGET_FILE:mgpu> -o mgpu-bench-arrays
    DEPENDS mgpu ${arrays} VERBATIM)
  add_custom_target(fortran-bench ALL DEPENDS mgpu-bench-fortran mgpu-bench-arrays)
endif()
