find_package(GTest REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)
# In these folders, since -lblas may be OpenBLAS.
find_library(netlib_blas libblas.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas
             NO_DEFAULT_PATH REQUIRED)
find_library(netlib_lapack liblapack.so.3 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/lapack
             NO_DEFAULT_PATH REQUIRED)
include(GoogleTest)

option(MGPU_ALL_TESTS "Also build the tests that only scripts/test --full runs" ON)

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                OUTPUT_VARIABLE address_sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(test_generated ${PROJECT_BINARY_DIR}/generated/tests)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS generate.py)
execute_process(COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/frontends/generator
                        ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py
                        ${PROJECT_SOURCE_DIR} ${test_generated}
                COMMAND_ERROR_IS_FATAL ANY)

add_library(test_headers INTERFACE)
target_include_directories(test_headers INTERFACE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_BINARY_DIR}/generated ${test_generated})
target_compile_definitions(test_headers INTERFACE NETLIB_BLAS="${netlib_blas}"
                           NETLIB_LAPACK="${netlib_lapack}")
target_compile_features(test_headers INTERFACE cxx_std_20)
target_compile_options(test_headers INTERFACE ${mgpu_warnings})
add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE test_headers GTest::gmock_main)

# GoogleTest's headers take most of the time that the compiler and the linter spend on a file.
function(mgpu_compile_in_one_piece)
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

function(mgpu_register_tests program)
  gtest_discover_tests(${program} TEST_PREFIX ${program}. NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 ${ARGN} PROPERTIES TIMEOUT 900)
endfunction()

# The tests that match the filter again, with one more variable set.
function(mgpu_register_variant program variant filter setting)
  add_test(NAME ${program}.${variant} COMMAND ${program} --gtest_filter=${filter})
  set_tests_properties(${program}.${variant} PROPERTIES TIMEOUT 900 ENVIRONMENT ${setting}
                       SKIP_REGULAR_EXPRESSION "no GPU")
endfunction()

add_library(catalogue STATIC ${test_generated}/catalogue.cpp)
target_compile_options(catalogue PRIVATE -O0)
target_link_libraries(catalogue PUBLIC test_headers)

# Written once, and run at the sites of each library below.
add_library(suite OBJECT support/batch.cpp support/comparison.cpp support/extensions.cpp
            support/full.cpp
            support/hard_matrices.cpp support/problem.cpp support/property.cpp
            frontends/bad_arguments_test.cpp kernels/operation/batch_test.cpp kernels/sparse/csrsv_test.cpp
            kernels/each_routine_test.cpp kernels/edge_cases_test.cpp kernels/past_one_block_test.cpp
            kernels/blas/extensions_test.cpp kernels/blas/gemm_test.cpp
            kernels/blas/gemm_grid_test.cpp kernels/groups/lanes_test.cpp kernels/lapack/inverse_test.cpp kernels/lapack/least_squares_test.cpp
            kernels/lapack/general_eigen_test.cpp kernels/lapack/lu_test.cpp kernels/lapack/rank_test.cpp
            kernels/lapack/long_band_test.cpp kernels/lapack/qr_property_test.cpp kernels/numerics/scalar_property_test.cpp
            kernels/lapack/solver_property_test.cpp kernels/sparse/sparse_forms_test.cpp
            kernels/lapack/spectral_property_test.cpp kernels/lapack/spectral_test.cpp kernels/sparse/spmv_test.cpp
            kernels/sparse/sparse_preconditioners_test.cpp kernels/sparse/sparse_results_test.cpp)
mgpu_compile_in_one_piece(suite)
target_compile_options(suite PRIVATE -O1 -fcx-limited-range)
target_link_libraries(suite PUBLIC test_settings catalogue)

# What the native kernels promise beyond Netlib's documentation, and the vendors' libraries do not.
set(not_for_vendors *GivesTheSameBitsTwice*:*DisturbNoOther*:*ThePivotIsTheFirstOf*:*AGradedMatrixKeeps*)
string(APPEND not_for_vendors :*IsReportedAndNothingChanges*:*KeepTheirNans*:*SubnormalTermsCount*)

# The program NAME, for the library NAME_sites. That keeps its own xerbla_ inside Netlib's testers.
# Further arguments are patterns of the tests that ctest leaves out.
function(mgpu_add_suite name)
  target_link_options(${name}_sites PRIVATE LINKER:-Bsymbolic)
  if(NOT name MATCHES "^host|_c$") # so that the linter reads their one source once
    set_property(TARGET ${name}_sites PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  endif()
  add_executable(${name})
  target_link_libraries(${name} PRIVATE suite)
  if(name MATCHES "^device_sm")
    target_sources(${name} PRIVATE sites/opened_sites.cpp)
    target_compile_definitions(${name} PRIVATE SITE_LIBRARY="lib${name}_sites.so")
    set_property(TARGET ${name} PROPERTY BUILD_RPATH $ORIGIN)
    add_dependencies(${name} ${name}_sites)
  else()
    target_link_libraries(${name} PRIVATE ${name}_sites)
  endif()
  # In shards, since a process takes longer to start than most of these tests to run.
  list(JOIN ARGN : left_out)
  foreach(shard RANGE 3)
    mgpu_register_variant(${name} ${shard} "*-${left_out}" GTEST_SHARD_INDEX=${shard})
    set_property(TEST ${name}.${shard} APPEND PROPERTY ENVIRONMENT GTEST_TOTAL_SHARDS=4)
  endforeach()
endfunction()

add_library(host_sites SHARED sites/host_sites.cpp)
target_compile_options(host_sites PRIVATE -O0)
target_link_libraries(host_sites PRIVATE test_headers mgpu::mgpu)
mgpu_add_suite(host)
mgpu_register_variant(host reference "*/fortran:*/c" MGPU_BACKEND=reference)
# The tests of NaN, infinities and the ends of the range would test Netlib, and not the forwarding.
# So would those of all routines by rows, where its wrappers go astray on empty matrices.
string(JOIN : forwarded_tests *BadArgumentsTest.* *GemmTest.* *LuTest.* *.MatchesNetlib/fortran
       *.LqByRows* *SpectralTest.*/fortran *.StridedProblemsMatchNetlib/fortran-*/wave */team *Csrmv*
       *Nan* *Infinity* *Huge* *Range*)
mgpu_register_variant(host forwarded ${forwarded_tests}
                      MGPU_HOST_BLAS=${netlib_blas},${netlib_lapack},liblapacke.so.3)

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
  set(precisions ${MGPU_GPU_TEST_PRECISIONS})
  if(device STREQUAL "host")
    set(precisions d) # the suite "host" has the same code in all four
    if(MGPU_ALL_TESTS)
      list(APPEND precisions z) # which takes the other spelling
    endif()
  endif()
  foreach(precision IN LISTS precisions)
    set(program device_${device}_${precision})
    add_library(${program}_sites SHARED sites/openmp_sites.cpp)
    mgpu_offload_to(${program}_sites ${device})
    target_compile_definitions(${program}_sites PRIVATE PRECISION="${precision}"
      WAVE_SIZE=${wave_size} ON_GPU=$<NOT:$<STREQUAL:${device},host>> ON_AMD=$<STREQUAL:${kind},gfx>)
    target_link_libraries(${program}_sites PRIVATE test_headers)
    # With all routines in one link, OpenMP's optimiser takes too long. The link tests have it on.
    target_link_options(${program}_sites PRIVATE LINKER:--offload-opt=-openmp-opt-disable)
    mgpu_add_suite(${program})
    if(device STREQUAL "host")
      # A team's threads outnumber the cores, and would spin for minutes.
      set_property(TEST ${program}.0 ${program}.1 ${program}.2 ${program}.3 APPEND
                   PROPERTY ENVIRONMENT OMP_WAIT_POLICY=passive)
    else()
      mgpu_register_variant(${program} reference "*/host_call_c" MGPU_BACKEND=reference)
      mgpu_register_variant(${program} vendor "*/host_call_c:*/stream-${not_for_vendors}"
                            MGPU_BACKEND=vendor)
    endif()
  endforeach()
endforeach()

add_executable(large_spectra kernels/lapack/large_spectra_test.cpp)
target_compile_options(large_spectra PRIVATE -O2 -fcx-limited-range)
target_link_libraries(large_spectra PRIVATE test_settings mgpu::host)
mgpu_register_tests(large_spectra)

add_executable(frontends frontends/batch_call_test.cpp frontends/cpp_batch_test.cpp
               frontends/cpp_test.cpp frontends/mkl_names_test.cpp
               frontends/helpers_test.cpp frontends/sparse_blas_test.cpp kernels/blas/tile_order_test.cpp)
mgpu_compile_in_one_piece(frontends)
# It has the system's cblas.h, where the others have mgpu_standard.h.
set_property(SOURCE frontends/cpp_test.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(frontends PRIVATE -O0)
target_link_libraries(frontends PRIVATE test_settings mgpu::mgpu)
mgpu_register_tests(frontends)

add_test(NAME frontends.fortran_module COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/frontends/fortran_module_test.py ${PROJECT_BINARY_DIR}/generated/include)
add_test(NAME frontends.call_sites COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/frontends/call_sites_test.py)
add_test(NAME docs.coverage WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
         "'${Python3_EXECUTABLE}' -B frontends/generator/coverage.py . | diff docs/coverage.md -")
add_test(NAME docs.reference WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND Python3::Interpreter -B frontends/generator/reference.py . --check)
add_test(NAME docs.chart WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
         "'${Python3_EXECUTABLE}' -B bench/chart.py bench/results/h100.csv | diff docs/speed.svg -")
add_test(NAME docs.sweep_chart WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
         "'${Python3_EXECUTABLE}' -B bench/sweep/ranges.py bench/results/h100-sweep.csv | diff docs/sweep.svg -")
add_test(NAME bench.record COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/record_test.py)
add_test(NAME bench.sweep COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/sweep_test.py
         ${CMAKE_CXX_COMPILER} ${PROJECT_BINARY_DIR}/generated)

add_subdirectory(backends)
add_subdirectory(bitcode)
add_subdirectory(kernels/libm)
add_subdirectory(simulator)
add_subdirectory(matmul)
add_subdirectory(netlib)
add_subdirectory(outside)
