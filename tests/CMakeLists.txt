find_package(GTest REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)
# In these folders, since -lblas may be OpenBLAS.
find_library(netlib_blas libblas.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
             NO_DEFAULT_PATH REQUIRED)
find_library(netlib_lapack liblapack.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lapack
             NO_DEFAULT_PATH REQUIRED)
include(GoogleTest)

add_library(test_headers INTERFACE)
target_include_directories(test_headers INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_headers INTERFACE NETLIB_BLAS="${netlib_blas}"
                           NETLIB_LAPACK="${netlib_lapack}")
target_compile_features(test_headers INTERFACE cxx_std_20)
target_compile_options(test_headers INTERFACE ${mgpu_warnings})
add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE test_headers GTest::gmock_main)

function(mgpu_register_tests program)
  gtest_discover_tests(${program} TEST_PREFIX ${program}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 ${ARGN} PROPERTIES TIMEOUT 900)
endfunction()

# The tests that match the filter again, with one more variable set.
function(mgpu_register_variant program variant filter setting)
  gtest_discover_tests(${program} TEST_PREFIX ${program}.${variant}. TEST_FILTER ${filter}
                       NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 900 ENVIRONMENT ${setting})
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
mgpu_register_variant(host reference "*/fortran:*/c" MGPU_BACKEND=reference)
# The tests of NaN, infinities and the ends of the range would test Netlib, and not the forwarding.
mgpu_register_variant(host forwarded "*-*/wave:*/team:*Csrmv*:*Nan*:*Infinity*:*Huge*:*Range*"
                      MGPU_HOST_BLAS=${netlib_blas},${netlib_lapack})

# Real target regions: on OpenMP's host device, and on a GPU where there is one.
set(devices ${MGPU_PROGRAM_TARGET})
if("host" IN_LIST mgpu_targets)
  list(APPEND devices host)
endif()
list(REMOVE_DUPLICATES devices)
foreach(device IN LISTS devices)
  string(SUBSTRING ${device} 0 3 kind)
  set(wave_size 32)
  if(device MATCHES "^gfx9")
    set(wave_size 64)
  endif()
  foreach(precision IN ITEMS s d c z)
    set(program device_${device}_${precision})
    mgpu_add_offload_program(${program} ${device} sites/openmp_sites.cpp)
    target_compile_definitions(${program} PRIVATE PRECISION="${precision}" WAVE_SIZE=${wave_size}
      ON_GPU=$<NOT:$<STREQUAL:${device},host>> ON_AMD=$<STREQUAL:${kind},gfx>)
    target_link_libraries(${program} PRIVATE suite argument_suite)
    mgpu_register_tests(${program})
    if(NOT device STREQUAL "host")
      mgpu_register_variant(${program} reference "*/host_call_c" MGPU_BACKEND=reference)
      mgpu_register_variant(${program} vendor "*/host_call_c:*/stream" MGPU_BACKEND=vendor)
    endif()
  endforeach()
endforeach()

add_test(NAME bench.record COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/record_test.py)

add_subdirectory(backends)
add_subdirectory(libm)
add_subdirectory(link)
add_subdirectory(simulator)
