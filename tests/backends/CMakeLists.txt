add_library(stand_in_driver SHARED nvptx/stand_in_cuda.cpp)
target_link_libraries(stand_in_driver PUBLIC test_headers)
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY stand_in)

add_executable(cuda_failures nvptx/cuda_failures_test.cpp runtime/copy_timings_test.cpp)
if(mgpu_nvidia_targets)
  target_sources(cuda_failures PRIVATE nvptx/cuda_capture_test.cpp nvptx/cuda_copy_test.cpp
                 nvptx/cuda_lists_test.cpp nvptx/cuda_waits_test.cpp)
endif()
mgpu_compile_in_one_piece(cuda_failures)
target_compile_definitions(cuda_failures PRIVATE HAS_NVIDIA_IMAGES=$<BOOL:${mgpu_nvidia_targets}>)
target_link_libraries(cuda_failures PRIVATE test_settings stand_in_driver mgpu::mgpu)
# As RPATH, which comes before a real driver on LD_LIBRARY_PATH.
target_link_options(cuda_failures PRIVATE LINKER:--disable-new-dtags LINKER:--wrap=dlopen)
mgpu_register_tests(cuda_failures)

if(mgpu_nvidia_targets)
  add_executable(merged_groups ../frontends/merged_groups_test.cpp)
  target_link_libraries(merged_groups PRIVATE test_settings stand_in_driver mgpu::mgpu)
  target_link_options(merged_groups PRIVATE LINKER:--disable-new-dtags)
  mgpu_register_tests(merged_groups)
endif()

add_executable(heap openmp/heap_test.cpp)
target_link_libraries(heap PRIVATE test_settings)
mgpu_register_tests(heap)

add_executable(gpu_memory runtime/gpu_memory_test.cpp)
target_compile_options(gpu_memory PRIVATE -O1)
target_link_libraries(gpu_memory PRIVATE test_settings mgpu::mgpu)
mgpu_register_tests(gpu_memory)
mgpu_register_variant(gpu_memory vendor "*" MGPU_BACKEND=vendor)

add_executable(gpu_copy runtime/gpu_copy_test.cpp)
target_compile_options(gpu_copy PRIVATE -O0)
target_link_libraries(gpu_copy PRIVATE test_settings mgpu::mgpu)
mgpu_register_tests(gpu_copy)

find_program(mpirun mpirun.openmpi REQUIRED)
find_library(scalapack_library scalapack-openmpi REQUIRED)
add_executable(scalapack runtime/scalapack.c)
target_compile_options(scalapack PRIVATE ${mgpu_warnings})
target_link_libraries(scalapack PRIVATE ${scalapack_library})
set(run_scalapack Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/runtime/scalapack_test.py ${mpirun}
    $<TARGET_FILE:scalapack> $<TARGET_FILE:mgpu_host>)
add_test(NAME scalapack.gpu COMMAND ${run_scalapack})
set_tests_properties(scalapack.gpu PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
if(mgpu_nvidia_targets)
  add_test(NAME scalapack.stand_in
           COMMAND ${run_scalapack} --stand-in $<TARGET_FILE_DIR:stand_in_driver>)
  set_tests_properties(scalapack.stand_in PROPERTIES TIMEOUT 300)
endif()

add_executable(gpu_capture runtime/gpu_capture_test.cpp)
target_compile_options(gpu_capture PRIVATE -O0)
target_link_libraries(gpu_capture PRIVATE test_settings mgpu::mgpu)
mgpu_register_tests(gpu_capture)

# The whole suite by stream forms, also with each call captured in a graph.
add_library(graph_sites SHARED runtime/graph_sites.cpp)
target_compile_options(graph_sites PRIVATE -O0)
target_link_libraries(graph_sites PRIVATE test_headers mgpu::mgpu)
mgpu_add_suite(graph)
mgpu_register_variant(graph vendor "*-${not_for_vendors}" MGPU_BACKEND=vendor)

add_executable(gpu_stress runtime/gpu_stress_test.cpp)
target_compile_options(gpu_stress PRIVATE -O1)
target_link_libraries(gpu_stress PRIVATE test_settings mgpu::mgpu)
gtest_discover_tests(gpu_stress TEST_PREFIX gpu_stress. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                     PROPERTIES TIMEOUT 900 RUN_SERIAL ON)

if(mgpu_clang_22)
  add_test(NAME gpu_targets COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/runtime/gpu_targets_test.py ${mgpu_clang_22})
endif()

set(vendor_names amd nvidia)
set(vendor_headers ${MGPU_ROCM_PATH}/include ${MGPU_CUDA_PATH}/include)
foreach(vendor folder IN ZIP_LISTS vendor_names vendor_headers)
  add_test(NAME vendor_prototypes.${vendor} COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/vendor_prototypes_test.py ${vendor} ${folder}/)
  set_tests_properties(vendor_prototypes.${vendor} PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/frontends/generator)
endforeach()

if(mgpu_nvidia_targets AND MGPU_BUILD_INFO)
  add_test(NAME tune COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/tools/tune_test.py
           $<TARGET_FILE:mgpu-tune> $<TARGET_FILE:mgpu-info> $<TARGET_FILE_DIR:stand_in_driver>)
endif()
if(mgpu_nvidia_targets)
  add_executable(cuda_abi nvptx/cuda_abi_test.cpp)
  target_include_directories(cuda_abi SYSTEM PRIVATE ${MGPU_CUDA_PATH}/include)
  target_link_libraries(cuda_abi PRIVATE test_settings)
  mgpu_register_tests(cuda_abi)
endif()
if("sm_90" IN_LIST mgpu_nvidia_targets)
  add_test(NAME sm_90.waits COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/nvptx/waits_test.py ${PROJECT_BINARY_DIR}/images)
endif()
if(mgpu_nvidia_targets)
  add_test(NAME ptx.negated_extremes COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/nvptx/negated_extremes_test.py ${PROJECT_BINARY_DIR}/images)
endif()
if(mgpu_amd_targets)
  add_subdirectory(amdgpu)
endif()
