# Stacks are left out: AddressSanitizer does not follow Boost's switches between them. Views may
# point past their array before they are found to be empty.
set(sanitize -fsanitize=address,undefined -fno-sanitize=pointer-overflow,vptr,function
    -fno-sanitize-recover=all -shared-libasan)
cmake_path(GET address_sanitizer PARENT_PATH sanitizer_folder)

add_library(sanitized INTERFACE)
target_compile_options(sanitized INTERFACE ${sanitize} -O1 -gline-tables-only
                       "SHELL:-mllvm -asan-stack=0" "SHELL:-mllvm -pragma-unroll-threshold=0")
target_link_options(sanitized INTERFACE ${sanitize} LINKER:-rpath,${sanitizer_folder})

add_library(simulator_machine STATIC machine.cpp)
target_link_libraries(simulator_machine PUBLIC test_headers Boost::context)
file(GLOB delegation ${PROJECT_SOURCE_DIR}/frontends/host/vendor/*.cpp)
add_library(lane_simulator OBJECT ${delegation})
target_link_libraries(lane_simulator PUBLIC simulator_machine)

function(add_simulator name gpu precisions)
  add_library(${name}_sites SHARED sites.cpp)
  target_compile_definitions(${name}_sites PRIVATE SIMULATED_GPU=${gpu} PRECISIONS="${precisions}"
                             "EVERYTHING=$<IN_LIST:${gpu},gfx1030;gfx90a>"
                             WHOLE_GPU_ONLY=$<STREQUAL:${gpu},gfx90a>
                             "LU=$<IN_LIST:${gpu},gfx1030;gfx942;sm_90>"
                             "SPARSE=$<IN_LIST:${gpu},gfx1030;gfx942>"
                             MGPU_TARGET_HEADER=<tests/simulator/target.hpp>)
  target_link_options(${name}_sites INTERFACE ${sanitize} LINKER:-rpath,${sanitizer_folder})
  target_link_libraries(${name}_sites PRIVATE lane_simulator sanitized)
  set(repeats gpu_forward gpu_shuffled reference_backward vendor) # one simulated GPU is enough
  list(TRANSFORM repeats PREPEND *PastOneBlockTest*/)
  mgpu_add_suite(${name} ${repeats} ${ARGN})
endfunction()

# Between them: each matrix instruction, none, and both wave sizes. Only gemm differs by GPU, so one
# GPU has all routines, and the reference and vendor backends. The sparse ones have each wave size.
set(gate_precision_sm_90 d)
set(gate_precision_gfx942 c)
foreach(gpu IN ITEMS sm_90 gfx942)
  set(precisions sdcz)
  if(NOT MGPU_ALL_TESTS)
    set(precisions ${gate_precision_${gpu}})
  endif()
  add_simulator(simulated_${gpu} ${gpu} ${precisions} *EachRoutineTest* *BatchTest*ward)
endforeach()
foreach(gpu IN ITEMS sm_80 gfx900 gfx908 gfx950)
  if(gpu IN_LIST mgpu_families)
    add_simulator(simulated_${gpu} ${gpu} sdcz *EachRoutineTest* *BatchTest*)
  endif()
endforeach()
# At these sites all routines would take minutes.
set(slow gpu_forward gpu_backward team_of_200_shuffled team_of_1024_backward)
list(TRANSFORM slow REPLACE ".+"
     "*EachRoutineTest*/\\0:*SpectralTest*/\\0:*BatchTest*/\\0:*PropertyTest*/\\0")
add_simulator(simulated_gfx1030_d gfx1030 d ${slow})
if(MGPU_ALL_TESTS)
  add_simulator(simulated_gfx1030_c gfx1030 c ${slow})
  add_simulator(simulated_gfx90a_d gfx90a d ${slow} *Csr* *Spmv* *Sparse*)
endif()

add_executable(collectives ../kernels/groups/collectives_test.cpp)
target_compile_definitions(collectives PRIVATE SIMULATED_GPU=gfx942
                           MGPU_TARGET_HEADER=<tests/simulator/target.hpp>)
target_compile_options(collectives PRIVATE -O1 "SHELL:-mllvm -pragma-unroll-threshold=0")
target_link_libraries(collectives PRIVATE lane_simulator GTest::gtest_main)
mgpu_register_tests(collectives)
