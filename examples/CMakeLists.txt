mgpu_add_offload_program(demo ${MGPU_PROGRAM_TARGET} demo.c)
target_compile_definitions(demo PRIVATE DEMO_TARGET="${MGPU_PROGRAM_TARGET}"
                           DEMO_GPU=$<NOT:$<STREQUAL:${MGPU_PROGRAM_TARGET},host>>)
if(BUILD_TESTING)
  add_test(NAME demo COMMAND demo)
  if(NOT MGPU_PROGRAM_TARGET STREQUAL "host")
    set_tests_properties(demo PROPERTIES SKIP_REGULAR_EXPRESSION "OpenMP finds no device")
  endif()
endif()
