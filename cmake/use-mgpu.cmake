# cmake -C THIS_FILE gives mgpu to a project that has never heard of it.

foreach(language IN ITEMS C CXX Fortran)
  set(CMAKE_USER_MAKE_RULES_OVERRIDE_${language} ${CMAKE_CURRENT_LIST_DIR}/CompilerOptions.cmake
      CACHE FILEPATH "Lets CMake's own checks of the compiler offload")
endforeach()
set(CMAKE_PROJECT_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/LinkEveryTarget.cmake
    CACHE FILEPATH "Links mgpu into every target")
