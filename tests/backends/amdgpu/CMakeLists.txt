# The ABI test checks mgpu's declarations against the ROCm headers on the include path.
add_executable(rocm_abi abi_test.cpp)
target_compile_definitions(rocm_abi PRIVATE __HIP_PLATFORM_AMD__)
target_link_libraries(rocm_abi PRIVATE test_settings)
mgpu_register_tests(rocm_abi)

add_test(NAME rocm.resources COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/resources_test.py ${PROJECT_BINARY_DIR} ${mgpu_amd_targets})
set(newest_llvm ${mgpu_llvm_root}) # whose disassembler knows all targets
if(mgpu_clang_22)
  set(newest_llvm ${mgpu_llvm_22_root})
endif()
add_test(NAME rocm.code COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/code_test.py
         ${PROJECT_BINARY_DIR} ${newest_llvm} ${mgpu_llvm_bin}/ld.lld ${mgpu_amd_targets})

if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 21)
  add_test(NAME rocm.gfx1200_needs_a_later_clang
           COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B without_clang_22 -G ${CMAKE_GENERATOR}
                   -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   -DMGPU_TARGETS=gfx1200)
  set_tests_properties(rocm.gfx1200_needs_a_later_clang PROPERTIES
                       PASS_REGULAR_EXPRESSION "CMake Error.*gfx1200 needs clang 21")
endif()

if(NOT "gfx90a" IN_LIST mgpu_targets OR NOT "gfx942" IN_LIST mgpu_targets)
  return() # the stand-in machine has one of each
endif()

add_library(stand_in_machine SHARED machine.cpp)
target_link_libraries(stand_in_machine PUBLIC test_headers)

function(add_stand_in rocm file version)
  add_library(rocm${rocm}_${file} SHARED ${ARGN})
  target_compile_definitions(rocm${rocm}_${file} PRIVATE ROCM=${rocm})
  target_link_libraries(rocm${rocm}_${file} PRIVATE stand_in_machine)
  set_target_properties(rocm${rocm}_${file} PROPERTIES OUTPUT_NAME ${file} SOVERSION ${version}
                        LIBRARY_OUTPUT_DIRECTORY rocm${rocm})
  add_dependencies(rocm rocm${rocm}_${file})
endfunction()

add_library(stand_in_libraries OBJECT libraries.cpp)
target_link_libraries(stand_in_libraries PRIVATE test_headers)
set_target_properties(stand_in_libraries PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(rocm launch_test.cpp backend_test.cpp workspace_test.cpp copy_test.cpp message_test.cpp)
mgpu_compile_in_one_piece(rocm)
list(JOIN mgpu_amd_targets "\",\"" quoted_targets)
target_compile_definitions(rocm PRIVATE AMD_TARGETS="${quoted_targets}"
                           STAND_IN_ROCM="${CMAKE_CURRENT_BINARY_DIR}/rocm")
target_link_libraries(rocm PRIVATE test_settings stand_in_machine mgpu::mgpu)
mgpu_register_tests(rocm)

# A folder for each version, with the file names that it has.
set(rocm_versions 5 6 7)
set(rocblas_versions 0 4 5)
set(rocsparse_versions 0 1 1)
foreach(rocm rocblas rocsparse IN ZIP_LISTS rocm_versions rocblas_versions rocsparse_versions)
  add_stand_in(${rocm} hsa-runtime64 1 hsa.cpp)
  add_stand_in(${rocm} amdhip64 ${rocm} hip.cpp)
  add_stand_in(${rocm} rocblas ${rocblas} $<TARGET_OBJECTS:stand_in_libraries>)
  add_stand_in(${rocm} rocsolver 0 $<TARGET_OBJECTS:stand_in_libraries>)
  add_stand_in(${rocm} rocsparse ${rocsparse} $<TARGET_OBJECTS:stand_in_libraries>)
endforeach()

if(MGPU_BUILD_INFO)
  add_test(NAME info COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/tools/info_test.py
           $<TARGET_FILE:mgpu-info> $<TARGET_FILE_DIR:rocm6_amdhip64>
           $<TARGET_FILE_DIR:stand_in_driver>)
endif()
