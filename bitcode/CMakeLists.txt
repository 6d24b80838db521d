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
file(GLOB generator ${root}/frontends/generator/*.py ${root}/frontends/routines/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator}
             ${root}/kernels/operations.toml ${root}/frontends/libm/functions.toml)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${root}/frontends/generator/generate.py
                        ${root} ${generated} ${code_targets}
                COMMAND_ERROR_IS_FATAL ANY)

function(mgpu_add_archive name)
  add_library(${name} STATIC)
  target_include_directories(${name} PRIVATE ${root} ${generated} ${images})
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
target_link_libraries(mgpu INTERFACE m) # for the host's side of a program that calls libm
set(headers mgpu_types.h mgpu.hpp mgpu/blas.hpp mgpu/call.hpp mgpu/lapack.hpp mgpu/rules.hpp
    mgpu/scopes.hpp mgpu/views.hpp)
list(TRANSFORM headers PREPEND ${root}/frontends/include/)
target_sources(mgpu PUBLIC
  FILE_SET HEADERS BASE_DIRS ${root}/frontends/include FILES ${headers}
  FILE_SET generated_headers TYPE HEADERS BASE_DIRS ${generated}/include
  FILES ${generated}/include/mgpu.h ${generated}/include/mgpu_standard.h
        ${generated}/include/mgpu/c_names.hpp)

# A member with DEVICE compiled for each of TARGETS. The link takes the first image that fits, so
# generic ones come last. HOST is the host's source, if the member has any host code. A DEVICE that
# is bitcode goes in as it is. Without a KIND, one image serves OpenMP, HIP and CUDA.
function(mgpu_add_member name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST;DEVICE;ARCHIVE;KIND" "TARGETS;FLAGS")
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
  list(TRANSFORM arg_KIND PREPEND ,kind=)
  foreach(target IN LISTS arg_TARGETS)
    set(bitcode ${arg_DEVICE})
    if(NOT bitcode MATCHES "\\.bc$")
      set(bitcode ${images}/${name}.${target}.bc)
      mgpu_compile_bitcode(${bitcode} ${arg_DEVICE} ${target} ${arg_FLAGS})
    endif()
    mgpu_describe_target(${target})
    list(APPEND bitcodes ${bitcode})
    list(APPEND contents --image=file=${bitcode},triple=${image_triple},arch=${image_arch}${arg_KIND})
  endforeach()
  set(package ${images}/${name}.package)
  add_custom_command(OUTPUT ${package} COMMAND ${mgpu_packager} -o ${package} ${contents}
                     DEPENDS ${bitcodes} COMMENT "" VERBATIM)
  set_source_files_properties(${arg_HOST} PROPERTIES OBJECT_DEPENDS ${package}
                              COMPILE_OPTIONS "-Xclang;-fembed-offload-object=${package}")
endfunction()

# The launch plans of a header of operations, with a code object for each GPU.
function(mgpu_add_plan name)
  cmake_parse_arguments(PARSE_ARGV 1 has "OWN_KERNELS;GRID_KERNELS" "" "")
  set(stem ${generated}/${name})
  target_sources(mgpu PRIVATE ${stem}_plan.cpp)
  if(has_GRID_KERNELS)
    # Inlining all at once, and not level by level, halves the time of these large kernels.
    set(flags ${mgpu_rolled_loops} -mllvm -force-attribute=alwaysinline)
  elseif(NOT has_OWN_KERNELS)
    return()
  endif()
  foreach(target IN LISTS code_targets)
    set(code ${images}/mgpu_${name}.${target})
    mgpu_compile_code_object(${code} ${stem}_kernels.hip ${target} ${flags})
    set_property(SOURCE ${stem}_plan.cpp APPEND PROPERTY OBJECT_DEPENDS ${code})
  endforeach()
endfunction()

# Their bodies for a thread, wave and team.
function(mgpu_add_bodies name)
  cmake_parse_arguments(PARSE_ARGV 1 is "TUNED" "" "")
  set(targets ${host_device} ${vendors})
  if(is_TUNED)
    list(PREPEND targets ${mgpu_gpu_targets})
  endif()
  set(body ${generated}/${name}_group.cpp)
  mgpu_add_member(${name}_group HOST ${body} DEVICE ${body} TARGETS ${targets})
endfunction()

# All public names of a routine.
function(mgpu_add_names name)
  set(stem ${generated}/${name})
  mgpu_add_member(${name}_names HOST ${stem}_names.cpp DEVICE ${stem}_device_names.cpp
                  TARGETS ${host_device} ${vendors})
endfunction()

include(${generated}/operations.cmake)
include(${generated}/routines.cmake)

foreach(name IN ITEMS helpers xerbla_aliases)
  set(source ${root}/frontends/${name}.cpp)
  mgpu_add_member(${name} HOST ${source} DEVICE ${source} TARGETS ${host_device} ${vendors})
endforeach()
foreach(name IN ITEMS mismatch_cpu report_cpu xerbla_cpu)
  set(source ${root}/frontends/${name}.cpp)
  mgpu_add_member(${name} HOST ${source} DEVICE ${source} TARGETS ${host_device})
endforeach()
foreach(source IN ITEMS frontends/mismatch_gpu frontends/report_gpu frontends/xerbla_gpu
                        backends/openmp/gpu_stubs bitcode/hip_marker)
  cmake_path(GET source FILENAME name)
  mgpu_add_member(${name} DEVICE ${root}/${source}.cpp TARGETS ${vendors})
endforeach()
if(mgpu_amd_targets)
  mgpu_add_member(stdio_stubs DEVICE ${root}/backends/amdgpu/stdio_stubs.cpp TARGETS amdgpu)
endif()
mgpu_add_member(link_questions DEVICE ${root}/bitcode/link_questions.cpp
                TARGETS ${host_device} ${vendors} FLAGS -Xclang -disable-llvm-passes)
mgpu_add_member(team_state_check DEVICE ${root}/bitcode/team_state_check.cpp TARGETS ${vendors}
                FLAGS -Xclang -disable-llvm-passes)

function(mgpu_add_selector backend name)
  mgpu_add_archive(mgpu_${name})
  add_library(mgpu::${name} ALIAS mgpu_${name})
  set_target_properties(mgpu_${name} PROPERTIES EXPORT_NAME ${name})
  mgpu_add_member(${name} ARCHIVE mgpu_${name} DEVICE ${root}/bitcode/selector.cpp TARGETS ${ARGN}
                  FLAGS -DMGPU_BACKEND=${backend})
  add_dependencies(mgpu mgpu_${name})
  install(TARGETS mgpu_${name} EXPORT mgpu ARCHIVE)
endfunction()

# libmgpu_BACKEND_TARGET.a for each of EACH, and libmgpu_BACKEND.a with the generic images ALL.
function(mgpu_add_backend backend)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST" "ALL;EACH")
  mgpu_add_member(without_${backend} HOST ${arg_HOST} DEVICE ${default_backend} TARGETS ${arg_ALL}
                  FLAGS -DMGPU_DEVICE_IMAGE -DMGPU_BACKEND=${backend})
  mgpu_add_selector(${backend} ${backend} ${arg_ALL})
  foreach(target IN LISTS arg_EACH)
    mgpu_add_selector(${backend} ${backend}_${target} ${target})
  endforeach()
endfunction()

set(default_backend ${root}/bitcode/default_backend.cpp)
set_source_files_properties(${default_backend} PROPERTIES COMPILE_DEFINITIONS MGPU_BACKEND=reference)
mgpu_add_backend(reference HOST ${default_backend} ALL ${host_device} ${vendors} EACH ${mgpu_targets})
mgpu_add_backend(fast ALL ${vendors} EACH ${mgpu_gpu_targets})

if(vendors)
  include(Libm.cmake)
endif()

set_target_properties(mgpu PROPERTIES mgpu_built_targets "${mgpu_targets}"
                      EXPORT_PROPERTIES mgpu_built_targets)
install(TARGETS mgpu EXPORT mgpu ARCHIVE FILE_SET HEADERS FILE_SET generated_headers)
