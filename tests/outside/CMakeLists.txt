# mgpu as a stranger gets it: from a package or a git URL, in a folder away from the checkout.

set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
add_test(NAME outside.package WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
         COMMAND ${CMAKE_CPACK_COMMAND} -B ${packages})
set_tests_properties(outside.package PROPERTIES FIXTURES_SETUP packages COST 1000)

function(mgpu_test_outside name)
  add_test(NAME outside.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/away ${ARGN})
  set(variables PACKAGE=${packages}/mgpu-${PROJECT_VERSION} CHECKOUT=${PROJECT_SOURCE_DIR}
      CUDA=${MGPU_CUDA_PATH} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} FC=${mgpu_flang}
      LLVM=${mgpu_llvm_root})
  set_tests_properties(outside.${name} PROPERTIES FIXTURES_REQUIRED packages TIMEOUT 1800 COST 500
                       SKIP_RETURN_CODE 77 ENVIRONMENT "${variables}")
endfunction()

find_library(cholmod cholmod REQUIRED)
foreach(name IN ITEMS matrix_market preconditioned_cg)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/examples/${name}.cpp)
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_compile_options(${name} PRIVATE -O0 -fopenmp ${mgpu_warnings})
  target_link_options(${name} PRIVATE -fopenmp LINKER:-rpath,${mgpu_llvm_root}/lib)
  target_link_libraries(${name} PRIVATE mgpu::mgpu ${cholmod})
endforeach()
add_test(NAME examples.matrix_market COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/matrix_market_test.py $<TARGET_FILE:matrix_market>
         $<TARGET_FILE:preconditioned_cg>)

mgpu_test_outside(add_subdirectory project ${CMAKE_CURRENT_SOURCE_DIR}/subproject
                  -DMGPU_TARGETS=host -DMGPU_ROUTINES=ddot)

add_test(NAME outside.compiler_launcher COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/launcher
         -S ${PROJECT_SOURCE_DIR} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
         -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
set_tests_properties(outside.compiler_launcher PROPERTIES SKIP_RETURN_CODE 77)

# The rest is written for the targets and options of scripts/test.
if(NOT (MGPU_FLANG AND "host" IN_LIST mgpu_targets AND mgpu_amd_targets AND mgpu_nvidia_targets))
  return()
endif()

mgpu_test_outside(user project ${CMAKE_CURRENT_SOURCE_DIR}/user -DNETLIB_BLAS=${netlib_blas})

cmake_path(GET mgpu_ocml PARENT_PATH device_libs)
set(hip_target gfx90a) # the newest in Debian's device libraries
if(MGPU_PROGRAM_TARGET MATCHES "^gfx")
  set(hip_target ${MGPU_PROGRAM_TARGET})
endif()
set(examples mgpu/share/doc/mgpu/examples -DWITH_FORTRAN=ON)
mgpu_test_outside(examples.host project ${examples} -DWITH_MPI=ON -DWITH_CHOLMOD=ON
  "-DHIP_FLAGS=--offload-arch=${hip_target} --rocm-path=/usr --rocm-device-lib-path=${device_libs}")
if(NOT MGPU_PROGRAM_TARGET STREQUAL "host")
  mgpu_test_outside(examples.${MGPU_PROGRAM_TARGET} for_gpu ${MGPU_PROGRAM_TARGET}
                    project ${examples} -DARCHITECTURE=${MGPU_PROGRAM_TARGET})
endif()

if("gfx942" IN_LIST mgpu_targets)
  foreach(major IN ITEMS 20 21)
    mgpu_test_outside(conda.link_${major} ${CMAKE_CURRENT_SOURCE_DIR}/conda link ${major})
  endforeach()
endif()
mgpu_test_outside(conda.build_21 ${CMAKE_CURRENT_SOURCE_DIR}/conda build 21)

# One build, since each takes minutes.
mgpu_test_outside(fetch_content_llvm_22_ilp64 project ${CMAKE_CURRENT_SOURCE_DIR}/subproject
  -DFETCH=ON -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER=${mgpu_flang_root}/bin/clang
  -DCMAKE_CXX_COMPILER=${mgpu_flang_root}/bin/clang++ -DMGPU_BUILD_ILP64=ON
  -DMGPU_TARGETS=host,gfx942,sm_90 -DMGPU_ROUTINES=ddot,idamax,dgesv,dcoo2csr
  -DMGPU_FLANG=${mgpu_flang} -DMGPU_CUDA_PATH=${MGPU_CUDA_PATH})

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages ITEMS README.md)
  file(STRINGS ${PROJECT_SOURCE_DIR}/${page} commands REGEX "^```sh$")
  if(commands)
    mgpu_test_outside(${page} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_page.py
                      ${PROJECT_SOURCE_DIR}/${page})
  endif()
endforeach()
