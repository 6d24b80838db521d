# CMake reads this after each project(). It links mgpu into the targets that follow. CMake's checks
# do not get it, so FindBLAS and FindLAPACK still find the CPU's libraries.

if(TARGET mgpu::everywhere)
  return()
endif()
find_package(mgpu REQUIRED CONFIG PATHS ${CMAKE_CURRENT_LIST_DIR} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
set(MGPU_LIBRARY mgpu CACHE STRING "The library for every target: mgpu, or mgpu_ilp64")
if(NOT TARGET mgpu::${MGPU_LIBRARY})
  message(FATAL_ERROR "MGPU_LIBRARY is '${MGPU_LIBRARY}', which the mgpu in ${mgpu_DIR} does not have.")
endif()
add_library(mgpu::everywhere INTERFACE IMPORTED)
target_link_libraries(mgpu::everywhere INTERFACE mgpu::${MGPU_LIBRARY})
# What the project installs and exports does not come to depend on mgpu's package.
link_libraries($<BUILD_INTERFACE:mgpu::everywhere>)

set(OMP_FLAG_LLVMFlang -fopenmp) # which FindOpenMP knows from CMake 3.31 on

# FindOpenMP gives a link the runtime's library but not -fopenmp, without which it has no device link.
function(mgpu_link_with_openmp)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  foreach(language IN ITEMS C CXX Fortran)
    string(APPEND flags " ${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}")
    string(APPEND openmp "$CACHE{OpenMP_${language}_FLAGS}")
  endforeach()
  string(REGEX MATCHALL "(--offload-arch|-fopenmp-targets)=[^ ]+" devices "${flags}")
  if(devices AND "${flags} ${openmp}" MATCHES "-fopenmp")
    set(by_llvm "$<OR:$<LINK_LANG_AND_ID:C,Clang>,$<LINK_LANG_AND_ID:CXX,Clang>,\
$<LINK_LANG_AND_ID:Fortran,LLVMFlang>>")
    list(TRANSFORM devices REPLACE "," "$<COMMA>")
    target_link_options(mgpu::everywhere INTERFACE "$<${by_llvm}:-fopenmp;${devices}>")
  endif()
endfunction()
cmake_language(DEFER CALL mgpu_link_with_openmp)
