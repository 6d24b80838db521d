# Stacks are left out: AddressSanitizer does not follow Boost's switches between them. Views may
# point past their array before they are found to be empty.
set(sanitize -fsanitize=address,undefined -fno-sanitize=pointer-overflow,vptr
    -fno-sanitize-recover=all)

add_library(lane_simulator OBJECT machine.cpp)
target_link_libraries(lane_simulator PUBLIC test_settings Boost::context)
target_link_options(lane_simulator INTERFACE ${sanitize})

# Between them: each matrix instruction, none, and both wave sizes. The reference and vendor
# backends do not differ by GPU.
foreach(gpu IN ITEMS sm_90 sm_80 gfx908 gfx942 gfx1100)
  add_executable(simulated_${gpu} sites.cpp)
  target_compile_definitions(simulated_${gpu} PRIVATE SIMULATED_GPU=${gpu}
                             OTHER_BACKENDS=$<STREQUAL:${gpu},gfx1100>
                             MGPU_TARGET_HEADER=<tests/simulator/target.hpp>)
  target_compile_options(simulated_${gpu} PRIVATE ${sanitize} -O1 -gline-tables-only
                         "SHELL:-mllvm -asan-stack=0" "SHELL:-mllvm -pragma-unroll-threshold=0")
  target_link_libraries(simulated_${gpu} PRIVATE suite lane_simulator)
  mgpu_register_tests(simulated_${gpu})
endforeach()
