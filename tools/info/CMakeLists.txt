find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_custom_target(mgpu-commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/Commit.cmake
  BYPRODUCTS commit.hpp COMMENT "" VERBATIM)

add_executable(mgpu-info main.cpp survey.cpp check.cpp text.cpp)
add_dependencies(mgpu-info mgpu-commit)
target_include_directories(mgpu-info PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
list(JOIN mgpu_targets "\",\"" quoted_targets)
target_compile_definitions(mgpu-info PRIVATE MGPU_VERSION="${PROJECT_VERSION}"
                           MGPU_BUILT_TARGETS="${quoted_targets}")
target_compile_features(mgpu-info PRIVATE cxx_std_20)
target_compile_options(mgpu-info PRIVATE ${mgpu_warnings} -fcx-limited-range)
target_link_libraries(mgpu-info PRIVATE mgpu::mgpu fmt::fmt-header-only
                      nlohmann_json::nlohmann_json)
set_target_properties(mgpu-info PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS mgpu-info)
