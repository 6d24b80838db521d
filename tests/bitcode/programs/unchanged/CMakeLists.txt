# A project that has never heard of mgpu.
cmake_minimum_required(VERSION 3.16)
project(unchanged LANGUAGES ${LANGUAGE})
find_package(OpenMP REQUIRED)
find_package(LAPACK REQUIRED)

set(sources solver.c main.c)
if(LANGUAGE STREQUAL "Fortran")
  set(sources solver.f90 main.f90)
endif()
set_source_files_properties(${sources} PROPERTIES LANGUAGE ${LANGUAGE})
list(POP_FRONT sources solver)

add_library(solver ${solver})
target_link_libraries(solver PRIVATE ${LAPACK_LIBRARIES} PUBLIC OpenMP::OpenMP_${LANGUAGE})
add_executable(program ${sources})
target_link_libraries(program solver LAPACK::LAPACK)
install(TARGETS solver EXPORT unchanged)
install(EXPORT unchanged DESTINATION lib/cmake)
