# A user's project. The tests give SOURCE, LIBRARIES and BACKENDS.
cmake_minimum_required(VERSION 3.25)
project(user C)
find_package(mgpu 0.1 REQUIRED)

add_executable(program ../${SOURCE})
target_link_libraries(program PRIVATE ${LIBRARIES})
mgpu_use_backend(program ${BACKENDS})
