set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
get_property(link_files TARGET mgpu_link_flags PROPERTY INTERFACE_LINK_DEPENDS)
add_custom_command(OUTPUT installed.stamp
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix}
  COMMAND ${CMAKE_COMMAND} -E touch installed.stamp
  DEPENDS mgpu mgpu_host ${link_files} $<TARGET_NAME_IF_EXISTS:mgpu_host_ilp64>
          $<TARGET_NAME_IF_EXISTS:mgpu-info> $<TARGET_NAME_IF_EXISTS:mgpu-tune>
  COMMENT "Installing for the link tests" VERBATIM)

add_executable(link_tests toolchain.cpp amd_test.cpp contexts_test.cpp cpp_test.cpp
               device_code_test.cpp driver_test.cpp fortran_test.cpp host_blas_test.cpp
               kernel_languages_test.cpp matmul_test.cpp
               late_binding_test.cpp libm_test.cpp link_warnings_test.cpp swapping_test.cpp
               team_code_test.cpp user_programs_test.cpp wrapper_test.cpp installed.stamp)
mgpu_compile_in_one_piece(link_tests)
target_compile_options(link_tests PRIVATE -O0)
cmake_path(GET mgpu_ocml PARENT_PATH device_libs)
list(JOIN mgpu_targets " " targets)
list(JOIN known_targets " " known)
list(JOIN devices "\",\"" quoted_devices)
target_compile_definitions(link_tests PRIVATE
  PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs" FLANG="${mgpu_flang}" CLANG_22="${mgpu_clang_22}"
  TARGETS="${targets}" KNOWN_TARGETS="${known}"
  DEVICES="${quoted_devices}" HOST_TRIPLE="${mgpu_host_triple}"
  "FOLDERS=\"PREFIX='${prefix}' \
CUDA='${MGPU_CUDA_PATH}' LLVM='${mgpu_llvm_root}' LLVM_22='${mgpu_flang_root}' \
DEVICE_LIBS='${device_libs}' && \
export PKG_CONFIG_PATH='${prefix}/${CMAKE_INSTALL_LIBDIR}/pkgconfig'\"")
target_link_libraries(link_tests PRIVATE test_settings)
mgpu_register_tests(link_tests)

if(mgpu_amd_targets OR mgpu_nvidia_targets)
  add_test(NAME bodies.joined_addresses COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/joined_addresses_test.py ${mgpu_llvm_root}
           ${CMAKE_CURRENT_SOURCE_DIR}/programs ${PROJECT_BINARY_DIR}/images)
endif()
