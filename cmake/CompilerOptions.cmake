# CMake reads this once it knows a compiler, and before it tries it. Its checks and FindOpenMP's get
# the user's --offload-arch, so they need mgpu's options. They must not get the library, or FindBLAS
# would conclude that BLAS needs none.

function(mgpu_configure_compiler language identity compiler)
  get_filename_component(file ${CMAKE_CURRENT_LIST_DIR}/../../mgpu/${compiler}-options.cfg ABSOLUTE)
  # A part of the compiler's command, since a project may overwrite CMAKE_C_FLAGS.
  set(command CMAKE_${language}_COMPILER_ARG1)
  if(CMAKE_${language}_COMPILER_ID STREQUAL identity AND EXISTS ${file}
     AND CMAKE_${language}_COMPILER_VERSION VERSION_GREATER_EQUAL 19
     AND NOT ${command} MATCHES "-options\\.cfg")
    string(REPLACE " " "\\\\ " file ${file})
    set(${command} "${${command}} --config=${file}" PARENT_SCOPE)
  endif()
endfunction()

mgpu_configure_compiler(C Clang clang)
mgpu_configure_compiler(CXX Clang clang)
mgpu_configure_compiler(Fortran LLVMFlang flang)
