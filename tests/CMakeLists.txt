find_package(GTest REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)
# In these folders, since -lblas may be OpenBLAS.
find_library(netlib_blas libblas.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
             NO_DEFAULT_PATH REQUIRED)
find_library(netlib_lapack liblapack.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lapack
             NO_DEFAULT_PATH REQUIRED)
include(GoogleTest)

add_library(test_settings INTERFACE)
target_include_directories(test_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_settings INTERFACE NETLIB_BLAS="${netlib_blas}"
                           NETLIB_LAPACK="${netlib_lapack}")
target_compile_features(test_settings INTERFACE cxx_std_20)
target_compile_options(test_settings INTERFACE ${mgpu_warnings})
target_link_libraries(test_settings INTERFACE GTest::gmock_main)

function(mgpu_register_tests program)
  gtest_discover_tests(${program} TEST_PREFIX ${program}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

# Written once, and run at the sites of each program below.
add_library(suite OBJECT kernels/gemm_test.cpp kernels/lu_test.cpp kernels/csrmv_test.cpp)
add_library(argument_suite OBJECT frontends/bad_arguments_test.cpp)
foreach(library IN ITEMS suite argument_suite)
  target_compile_options(${library} PRIVATE -O1 -fcx-limited-range)
  target_link_libraries(${library} PUBLIC test_settings)
endforeach()

add_executable(host sites/host_sites.cpp)
target_link_libraries(host PRIVATE suite argument_suite mgpu::mgpu)
mgpu_register_tests(host)

# Real target regions: on OpenMP's host device, and on a GPU where there is one.
set(devices ${MGPU_PROGRAM_TARGET})
if("host" IN_LIST mgpu_targets)
  list(APPEND devices host)
endif()
list(REMOVE_DUPLICATES devices)
foreach(device IN LISTS devices)
  string(SUBSTRING ${device} 0 3 kind)
  foreach(precision IN ITEMS s d c z)
    set(program device_${device}_${precision})
    mgpu_add_offload_program(${program} ${device} sites/openmp_sites.cpp)
    target_compile_definitions(${program} PRIVATE PRECISION="${precision}"
      ON_GPU=$<NOT:$<STREQUAL:${device},host>> HOST_CALLS=$<NOT:$<STREQUAL:${kind},gfx>>)
    target_link_libraries(${program} PRIVATE suite argument_suite)
    mgpu_register_tests(${program})
  endforeach()
endforeach()

add_test(NAME bench.record COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/record_test.py)

add_subdirectory(backends)
add_subdirectory(link)
add_subdirectory(simulator)
