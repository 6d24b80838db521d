if(NOT MGPU_PROGRAM_TARGET MATCHES "^sm_")
  message(FATAL_ERROR "The benchmark's peers are NVIDIA's libraries, so MGPU_PROGRAM_TARGET must be "
                      "an sm_ target, not '${MGPU_PROGRAM_TARGET}'.")
endif()
mgpu_add_offload_program(mgpu-bench ${MGPU_PROGRAM_TARGET}
                         main.cpp harness.cpp gemm_cases.cpp getrf_cases.cpp csrmv_cases.cpp)
target_compile_features(mgpu-bench PRIVATE cxx_std_20)
