find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(mgpu_tools OBJECT gpus.cpp)
target_include_directories(mgpu_tools PUBLIC ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(mgpu_tools PUBLIC cxx_std_20)
target_compile_options(mgpu_tools PUBLIC ${mgpu_warnings} -fcx-limited-range)
target_link_libraries(mgpu_tools PUBLIC mgpu::mgpu fmt::fmt-header-only)

function(mgpu_add_tool name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE mgpu_tools)
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  # In one piece, since the headers of fmt and JSON take most of the time.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                        UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS ${name})
endfunction()

mgpu_add_tool(mgpu-tune tune/main.cpp tune/races.cpp tune/table.cpp tune/trials.cpp tune/workloads.cpp)
# It has the public C++ names, some of which the library's own headers use otherwise.
set_property(SOURCE tune/workloads.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
configure_file(mgpu-report ${PROJECT_BINARY_DIR}/bin/mgpu-report COPYONLY)
install(PROGRAMS mgpu-report TYPE BIN)

mgpu_add_tool(mgpu-info info/main.cpp info/survey.cpp info/check.cpp info/text.cpp
              info/bitcode.cpp info/calls.cpp info/elf.cpp info/files.cpp info/names.cpp
              defined_names.inc)
add_custom_command(OUTPUT defined_names.inc
  COMMAND ${CMAKE_COMMAND} -DNM=${mgpu_llvm_bin}/llvm-nm -DARCHIVE=$<TARGET_FILE:mgpu>
          -P ${CMAKE_CURRENT_SOURCE_DIR}/info/DefinedNames.cmake
  DEPENDS mgpu info/DefinedNames.cmake COMMENT "" VERBATIM)
add_custom_target(mgpu-commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/info/Commit.cmake
  BYPRODUCTS commit.hpp COMMENT "" VERBATIM)
add_dependencies(mgpu-info mgpu-commit)
list(JOIN mgpu_targets "\",\"" quoted_targets)
target_compile_definitions(mgpu-info PRIVATE MGPU_VERSION="${PROJECT_VERSION}"
                           MGPU_BUILT_TARGETS="${quoted_targets}")
target_link_libraries(mgpu-info PRIVATE nlohmann_json::nlohmann_json)
