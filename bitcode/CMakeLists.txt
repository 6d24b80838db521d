# libmgpu.a: host objects that carry bitcode for the device link.

set(vendors)
set(code_targets ${mgpu_gpu_targets})
if(mgpu_amd_targets)
  list(APPEND vendors amdgpu)
endif()
if(mgpu_nvidia_targets)
  list(APPEND vendors nvptx)
  list(APPEND code_targets nvptx)
endif()
set(host_device)
if("host" IN_LIST mgpu_targets)
  set(host_device host)
endif()

set(root ${PROJECT_SOURCE_DIR})
set(generated ${PROJECT_BINARY_DIR}/generated)
set(images ${PROJECT_BINARY_DIR}/images)
file(MAKE_DIRECTORY ${images})
file(GLOB generator ${root}/frontends/generator/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${generator} ${root}/frontends/routines.toml)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${root}/frontends/generator/generate.py
                        ${root}/frontends/routines.toml ${generated} ${code_targets}
                COMMAND_ERROR_IS_FATAL ANY)

function(mgpu_add_archive name)
  add_library(${name} STATIC)
  target_include_directories(${name} PRIVATE ${root} ${images})
  target_compile_definitions(${name} PRIVATE MGPU_TARGET_HEADER=<backends/host/target.hpp>)
  target_compile_options(${name} PRIVATE ${mgpu_language_flags} ${mgpu_warnings}
                         -ffunction-sections -fdata-sections)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

mgpu_add_archive(mgpu)
add_library(mgpu::mgpu ALIAS mgpu)
set(host_sources
    backends/library backends/runtimes backends/stream
    backends/amdgpu/hip backends/amdgpu/hsa backends/amdgpu/libraries backends/amdgpu/stream
    backends/nvptx/driver backends/nvptx/libraries backends/nvptx/stream
    frontends/call_log frontends/host_caller frontends/host_routine frontends/placement
    frontends/settings)
list(TRANSFORM host_sources REPLACE ".+" "${root}/\\0.cpp")
target_sources(mgpu PRIVATE ${host_sources} ${generated}/inventory.cpp ${generated}/host_names.cpp)
target_link_options(mgpu INTERFACE ${mgpu_link_flags})
target_sources(mgpu PUBLIC
  FILE_SET HEADERS BASE_DIRS ${root}/frontends/include FILES ${root}/frontends/include/mgpu_types.h
  FILE_SET generated_headers TYPE HEADERS BASE_DIRS ${generated}/include
  FILES ${generated}/include/mgpu.h ${generated}/include/mgpu_standard.h)

# A member with DEVICE compiled for each of TARGETS. The link takes the first image that fits, so
# generic ones come last. HOST is the host's source, if the member has any host code.
function(mgpu_add_member name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST;DEVICE;ARCHIVE" "TARGETS;FLAGS")
  if(NOT arg_ARCHIVE)
    set(arg_ARCHIVE mgpu)
  endif()
  if(NOT arg_HOST)
    set(arg_HOST ${generated}/${name}.cpp)
    file(CONFIGURE OUTPUT ${arg_HOST} CONTENT "// Carries device images alone.\n")
  endif()
  target_sources(${arg_ARCHIVE} PRIVATE ${arg_HOST})
  if(NOT arg_TARGETS)
    return()
  endif()
  foreach(target IN LISTS arg_TARGETS)
    set(bitcode ${images}/${name}.${target}.bc)
    mgpu_compile_bitcode(${bitcode} ${arg_DEVICE} ${target} ${arg_FLAGS})
    mgpu_describe_target(${target})
    list(APPEND bitcodes ${bitcode})
    # With no kind=, one image serves OpenMP, HIP and CUDA.
    list(APPEND contents --image=file=${bitcode},triple=${image_triple},arch=${image_arch})
  endforeach()
  set(package ${images}/${name}.package)
  add_custom_command(OUTPUT ${package} COMMAND ${mgpu_packager} -o ${package} ${contents}
                     DEPENDS ${bitcodes} COMMENT "" VERBATIM)
  set_source_files_properties(${arg_HOST} PROPERTIES OBJECT_DEPENDS ${package}
                              COMPILE_OPTIONS "-Xclang;-fembed-offload-object=${package}")
endfunction()

# The member NAME_plan, with a code object for each GPU.
function(mgpu_add_plan name has_kernels)
  set(stem ${generated}/${name})
  target_sources(mgpu PRIVATE ${stem}_plan.cpp)
  if(has_kernels)
    foreach(target IN LISTS code_targets)
      set(code ${images}/mgpu_${name}.${target})
      mgpu_compile_code_object(${code} ${stem}_kernels.hip ${target})
      set_property(SOURCE ${stem}_plan.cpp APPEND PROPERTY OBJECT_DEPENDS ${code})
    endforeach()
  endif()
endfunction()

# The public names, and for each backend a body for groups of threads and a whole-GPU plan.
function(mgpu_add_routine name)
  cmake_parse_arguments(PARSE_ARGV 1 is "PUBLIC;TUNED;KERNELS;GROUP" "" "")
  set(stem ${generated}/${name})
  set(targets ${host_device} ${vendors})
  if(is_PUBLIC)
    mgpu_add_member(${name}_names HOST ${stem}_names.cpp DEVICE ${stem}_device_names.cpp
                    TARGETS ${targets})
    set(body ${stem}_reference_group.cpp)
    mgpu_add_member(${name}_reference_group HOST ${body} DEVICE ${body} TARGETS ${targets})
    mgpu_add_plan(${name}_reference TRUE)
  endif()
  if(is_TUNED)
    list(PREPEND targets ${mgpu_gpu_targets})
  endif()
  if(is_GROUP)
    mgpu_add_member(${name}_group HOST ${stem}_group.cpp DEVICE ${stem}_group.cpp
                    TARGETS ${targets})
  endif()
  mgpu_add_plan(${name} ${is_KERNELS})
endfunction()

include(${generated}/routines.cmake)

set(report_cpu ${root}/frontends/report_cpu.cpp)
mgpu_add_member(report_cpu HOST ${report_cpu} DEVICE ${report_cpu} TARGETS ${host_device})
foreach(source IN ITEMS frontends/report_gpu frontends/xerbla_gpu backends/openmp/gpu_stubs
                        bitcode/hip_marker)
  cmake_path(GET source FILENAME name)
  mgpu_add_member(${name} DEVICE ${root}/${source}.cpp TARGETS ${vendors})
endforeach()
foreach(name IN ITEMS link_questions team_state_check)
  mgpu_add_member(${name} DEVICE ${root}/bitcode/${name}.cpp TARGETS ${vendors}
                  FLAGS -Xclang -disable-llvm-passes)
endforeach()

set(default_backend ${root}/bitcode/default_backend.cpp)
mgpu_add_member(default_backend HOST ${default_backend} DEVICE ${default_backend}
                TARGETS ${host_device} ${vendors} FLAGS -DMGPU_DEVICE_IMAGE)

# libmgpu_reference_TARGET.a for each target, and libmgpu_reference.a for all.
function(mgpu_add_selector name)
  mgpu_add_archive(mgpu_${name})
  add_library(mgpu::${name} ALIAS mgpu_${name})
  set_target_properties(mgpu_${name} PROPERTIES EXPORT_NAME ${name})
  mgpu_add_member(${name} ARCHIVE mgpu_${name} DEVICE ${root}/bitcode/selector.cpp TARGETS ${ARGN})
  add_dependencies(mgpu mgpu_${name})
  install(TARGETS mgpu_${name} EXPORT mgpu ARCHIVE)
endfunction()

mgpu_add_selector(reference ${host_device} ${vendors})
foreach(target IN LISTS mgpu_targets)
  mgpu_add_selector(reference_${target} ${target})
endforeach()
set_target_properties(mgpu PROPERTIES mgpu_built_targets "${mgpu_targets}"
                      EXPORT_PROPERTIES mgpu_built_targets)
install(TARGETS mgpu EXPORT mgpu ARCHIVE FILE_SET HEADERS FILE_SET generated_headers)
