add_library(matmul_suite OBJECT matmul_test.cpp)
target_compile_options(matmul_suite PRIVATE -O1)
target_link_libraries(matmul_suite PUBLIC test_settings)
target_include_directories(matmul_suite PUBLIC ${PROJECT_SOURCE_DIR}/frontends/include)

add_executable(matmul public_sites.cpp names_test.cpp)
target_compile_options(matmul PRIVATE -O0)
target_link_libraries(matmul PRIVATE matmul_suite mgpu::mgpu)
mgpu_register_tests(matmul)
mgpu_register_variant(matmul reference "*/cuda:*/hip" MGPU_BACKEND=reference)

add_executable(matmul_simulated simulated_sites.cpp)
target_compile_definitions(matmul_simulated PRIVATE SIMULATED_GPU=sm_90
                           MGPU_TARGET_HEADER=<tests/simulator/target.hpp>)
target_link_libraries(matmul_simulated PRIVATE matmul_suite simulator_machine sanitized)
mgpu_register_tests(matmul_simulated)
