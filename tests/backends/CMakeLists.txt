add_library(stand_in_driver SHARED stand_in_driver.cpp)
target_include_directories(stand_in_driver PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(stand_in_driver PUBLIC cxx_std_20)
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY stand_in)

add_executable(cuda_failures cuda_failures_test.cpp)
target_compile_definitions(cuda_failures PRIVATE HAS_NVIDIA_IMAGES=$<BOOL:${mgpu_nvidia_targets}>)
target_link_libraries(cuda_failures PRIVATE test_settings stand_in_driver mgpu::mgpu)
# As RPATH, which comes before a real driver on LD_LIBRARY_PATH.
target_link_options(cuda_failures PRIVATE LINKER:--disable-new-dtags)
mgpu_register_tests(cuda_failures)

if(mgpu_nvidia_targets)
  add_executable(cuda cuda_abi_test.cpp cuda_memory_test.cpp)
  target_include_directories(cuda SYSTEM PRIVATE ${MGPU_CUDA_PATH}/include)
  target_compile_options(cuda PRIVATE -O1)
  target_link_libraries(cuda PRIVATE test_settings mgpu::mgpu)
  mgpu_register_tests(cuda)
endif()
