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

add_library(mgpu STATIC ${root}/backends/nvptx/driver.cpp ${root}/backends/nvptx/stream.cpp
            ${root}/frontends/host_caller.cpp ${generated}/built_gpus.cpp)
add_library(mgpu::mgpu ALIAS mgpu)
target_sources(mgpu PUBLIC
  FILE_SET HEADERS BASE_DIRS ${root}/frontends/include FILES ${root}/frontends/include/mgpu_types.h
  FILE_SET generated_headers TYPE HEADERS BASE_DIRS ${generated}/include
  FILES ${generated}/include/mgpu.h ${generated}/include/mgpu_standard.h)
target_include_directories(mgpu PRIVATE ${root} ${images})
target_compile_definitions(mgpu PRIVATE MGPU_TARGET_HEADER=<backends/host/target.hpp>)
target_compile_options(mgpu PRIVATE ${mgpu_language_flags} ${mgpu_warnings})
set_target_properties(mgpu PROPERTIES POSITION_INDEPENDENT_CODE ON
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A member with DEVICE compiled for each of TARGETS. The link takes the first image that fits, so
# generic ones come last. HOST is the host's source, if the member has any host code.
function(mgpu_add_member name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST;DEVICE" "TARGETS;FLAGS")
  if(NOT arg_HOST)
    set(arg_HOST ${generated}/${name}.cpp)
    file(CONFIGURE OUTPUT ${arg_HOST} CONTENT "// Carries device images alone.\n")
  endif()
  target_sources(mgpu PRIVATE ${arg_HOST})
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

# Three members: the public names, the body for a group of threads, and the whole-GPU plan.
function(mgpu_add_routine name)
  cmake_parse_arguments(PARSE_ARGV 1 is "PUBLIC;TUNED;KERNELS" "" "")
  set(stem ${generated}/${name})
  set(targets ${host_device} ${vendors})
  if(is_PUBLIC)
    mgpu_add_member(${name}_names HOST ${stem}_names.cpp DEVICE ${stem}_device_names.cpp
                    TARGETS ${targets})
  endif()
  if(is_TUNED)
    list(PREPEND targets ${mgpu_gpu_targets})
  endif()
  mgpu_add_member(${name}_group HOST ${stem}_group.cpp DEVICE ${stem}_group.cpp TARGETS ${targets})
  target_sources(mgpu PRIVATE ${stem}_plan.cpp)
  if(is_KERNELS)
    foreach(target IN LISTS code_targets)
      set(code ${images}/mgpu_${name}.${target})
      mgpu_compile_code_object(${code} ${stem}_kernels.hip ${target})
      set_property(SOURCE ${stem}_plan.cpp APPEND PROPERTY OBJECT_DEPENDS ${code})
    endforeach()
  endif()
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
