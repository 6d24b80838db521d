add_executable(mgpu-forwarding forwarding.cpp)
target_compile_features(mgpu-forwarding PRIVATE cxx_std_20)
target_compile_options(mgpu-forwarding PRIVATE ${mgpu_warnings})
target_link_libraries(mgpu-forwarding PRIVATE mgpu::mgpu)

# Its peers are NVIDIA's libraries.
if(MGPU_PROGRAM_TARGET MATCHES "^sm_")
  mgpu_add_offload_program(mgpu-bench ${MGPU_PROGRAM_TARGET}
                           main.cpp harness.cpp gemm_cases.cpp getrf_cases.cpp csrmv_cases.cpp)
  target_compile_features(mgpu-bench PRIVATE cxx_std_20)
endif()
