# Configuration files for clang's and flang's drivers, and the command that gets CUDA's tools.

set(compilers clang)
if(MGPU_FLANG)
  list(APPEND compilers flang)
  configure_file(driver/flang ${link_folder}/driver/flang COPYONLY)
  install(PROGRAMS driver/flang DESTINATION ${installed_link_folder}/driver)
endif()

# A name from each member that mgpu_host_names leaves out, and that a link without offloading may need.
set(other_names -u,lsame_,-u,xerbla)
if(NOT mgpu_routines)
  string(APPEND other_names ,-u,BLAS_usds,-u,mgpu_grid_dgemm)
endif()
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/mgpu ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(mgpu_add_configuration compiler suffix)
  set(flags ${ARGN})
  if(compiler STREQUAL "clang")
    list(APPEND flags -I<CFGDIR>/${headers}/mgpu/clang)
  endif()
  list(JOIN flags "\n" compile_flags)
  set(at @)
  configure_file(driver/compiler.cfg.in ${compiler}${suffix}.cfg @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${compiler}${suffix}.cfg
          DESTINATION ${installed_link_folder})
endfunction()

foreach(compiler IN LISTS compilers)
  configure_file(driver/${compiler}-options.cfg ${link_folder}/${compiler}-options.cfg COPYONLY)
  install(FILES driver/${compiler}-options.cfg DESTINATION ${installed_link_folder})
  mgpu_add_configuration(${compiler} "")
  if(MGPU_BUILD_ILP64)
    mgpu_add_configuration(${compiler} _ilp64 -DMGPU_ILP64)
  endif()
endforeach()

# mgpu's own programs name their flags, since they also measure and test the ways without these.
set(for_users "$<INSTALL_INTERFACE:1>$<BUILD_INTERFACE:$<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>>")
set(configuration "--config=$<BUILD_INTERFACE:${link_folder}>\
$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${installed_link_folder}>")
# Older releases do not know <CFGDIR>, and cannot read mgpu's bitcode.
foreach(language IN ITEMS C CXX Fortran)
  set(compiler clang)
  set(identity Clang)
  if(language STREQUAL "Fortran")
    set(compiler flang)
    set(identity LLVMFlang)
  endif()
  if(compiler IN_LIST compilers)
    set(is_new "$<VERSION_GREATER_EQUAL:$<${language}_COMPILER_VERSION>,${llvm_major}>")
    set(flag "$<${for_users}:$<${is_new}:${configuration}/${compiler}-options.cfg>>")
    target_compile_options(mgpu_link_flags INTERFACE
                           "$<$<COMPILE_LANG_AND_ID:${language},${identity}>:${flag}>")
    target_link_options(mgpu_link_flags INTERFACE
                        "$<$<LINK_LANG_AND_ID:${language},${identity}>:${flag}>")
  endif()
endforeach()

# Its licence is mgpu's, and is named at its top.
find_file(mgpu_omp_header omp.h NO_DEFAULT_PATH NO_CACHE
          PATHS ${mgpu_llvm_root}/lib/clang/${llvm_major}/include ${MGPU_OPENMP_19}/clang/19/include
                ${mgpu_llvm_root}/../llvm-19/lib/clang/19/include)
if(mgpu_omp_header)
  configure_file(${mgpu_omp_header} ${link_folder}/openmp/omp.h COPYONLY)
  install(FILES ${link_folder}/openmp/omp.h DESTINATION ${installed_link_folder}/openmp)
else()
  message(WARNING "LLVM 19's omp.h was not found, so mgpu has none for clang 22. Run scripts/setup.")
endif()

if(mgpu_nvidia_targets)
  configure_file(driver/ptxas ${link_folder}/driver/19/ptxas COPYONLY)
  install(PROGRAMS driver/ptxas DESTINATION ${installed_link_folder}/driver/19)
  foreach(archive IN ITEMS mgpu mgpu_ilp64)
    if(TARGET ${archive})
      target_sources(${archive} PRIVATE driver/image_checks.cpp)
    endif()
  endforeach()
  configure_file(driver/mgpu-get-cuda.in mgpu-get-cuda @ONLY)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/mgpu-get-cuda TYPE BIN)
endif()
