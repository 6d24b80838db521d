add_executable(mgpu-forwarding forwarding.cpp)
target_compile_features(mgpu-forwarding PRIVATE cxx_std_20)
target_compile_options(mgpu-forwarding PRIVATE ${mgpu_warnings})
target_link_libraries(mgpu-forwarding PRIVATE mgpu::mgpu)

# Its peers are NVIDIA's libraries.
if(MGPU_PROGRAM_TARGET MATCHES "^sm_")
  mgpu_add_offload_program(mgpu-bench ${MGPU_PROGRAM_TARGET} main.cpp harness.cpp gemm_cases.cpp
                           getrf_cases.cpp potrf_cases.cpp fused_cases.cpp vector_cases.cpp
                           csrmv_cases.cpp libm_cases.cpp libm_kernels.cpp)
  target_compile_features(mgpu-bench PRIVATE cxx_std_20)
  target_compile_definitions(mgpu-bench PRIVATE BINDING=late)

  # Without mgpu's target, and so without its headers for clang.
  add_library(libm_peer OBJECT libm_kernels.cpp)
  mgpu_offload_flags(${MGPU_PROGRAM_TARGET} compile link)
  target_compile_options(libm_peer PRIVATE ${compile} ${mgpu_warnings})
  target_compile_features(libm_peer PRIVATE cxx_std_20)
  target_compile_definitions(libm_peer PRIVATE BINDING=wrapper_headers)
  target_link_libraries(mgpu-bench PRIVATE libm_peer)
endif()
