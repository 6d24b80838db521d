# Static, so that the programs also run on a GPU's machine that lacks them.
foreach(name IN ITEMS mpc mpfr gmp)
  find_library(${name}_library lib${name}.a REQUIRED)
  list(APPEND references ${${name}_library})
endforeach()

add_library(libm_measure OBJECT measure.cpp)
add_library(libm_native_suite OBJECT real_test.cpp bessel_test.cpp complex_test.cpp)
mgpu_compile_in_one_piece(libm_native_suite)
add_library(libm_fast_suite OBJECT fast_test.cpp)
foreach(library IN ITEMS libm_measure libm_native_suite libm_fast_suite)
  target_compile_options(${library} PRIVATE -O1)
  target_link_libraries(${library} PUBLIC test_settings ${references})
endforeach()

string(REGEX MATCH "^sm_" on_nvidia ${MGPU_PROGRAM_TARGET})
foreach(backend IN ITEMS native fast)
  set(program libm_cpu_${backend})
  add_executable(${program} on_the_cpu.cpp)
  target_compile_definitions(${program} PRIVATE MGPU_MATH_HEADER=<tests/kernels/libm/host_math.hpp>
                             $<$<STREQUAL:${backend},fast>:FAST>)
  target_link_libraries(${program} PRIVATE libm_measure libm_${backend}_suite)
  # The rounded real functions are the vendor's, and here would test the host's.
  mgpu_register_tests(${program} TEST_FILTER -Rounded*)

  if(NOT MGPU_PROGRAM_TARGET STREQUAL "host")
    set(program libm_${MGPU_PROGRAM_TARGET}_${backend})
    mgpu_add_offload_program(${program} ${MGPU_PROGRAM_TARGET} by_standard_names.c)
    target_compile_definitions(${program} PRIVATE ON_NVIDIA=$<BOOL:${on_nvidia}>)
    mgpu_use_backend(${program} ${backend})
    target_link_libraries(${program} PRIVATE libm_measure libm_${backend}_suite)
    mgpu_register_tests(${program})
  endif()
endforeach()
