# Functions that add members to an archive. They read `archive`, `images` and `generated`.

function(mgpu_add_archive name)
  add_library(${name} STATIC)
  target_include_directories(${name} PRIVATE ${root} ${generated} ${images})
  target_compile_definitions(${name} PRIVATE MGPU_TARGET_HEADER=<backends/host/device/target.hpp>)
  target_compile_options(${name} PRIVATE ${mgpu_language_flags} ${mgpu_warnings}
                         -ffunction-sections -fdata-sections)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

# For a source that embeds the further arguments. A compiler cache does not read those, so it gets
# their hashes in a header.
function(mgpu_depend_on_embedded name source)
  set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${ARGN})
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    set(header ${images}/${name}.hashes.h)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteHashes.cmake)
    add_custom_command(OUTPUT ${header}
      COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DHEADER=${header} -P ${script}
      DEPENDS ${ARGN} ${script} COMMENT "" VERBATIM)
    set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${header})
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -include ${header})
  endif()
endfunction()

# A member with DEVICE compiled for each of TARGETS. The link takes the first image that fits, so
# generic ones come last. HOST is the host's source, if the member has any host code. A DEVICE that
# is bitcode goes in as it is. Without a KIND, one image serves OpenMP, HIP and CUDA.
function(mgpu_add_member name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST;DEVICE;ARCHIVE;KIND" "TARGETS;FLAGS")
  if(NOT arg_ARCHIVE)
    set(arg_ARCHIVE ${archive})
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
  set_property(SOURCE ${arg_HOST} PROPERTY COMPILE_OPTIONS -Xclang -fembed-offload-object=${package})
  mgpu_depend_on_embedded(${name} ${arg_HOST} ${package})
endfunction()

# A binary with their code must come with the notice at the top of their headers.
function(mgpu_require_primitives)
  set(amd ${MGPU_ROCM_PATH}/include/rocprim/block/block_scan.hpp rocprim MGPU_ROCM_PATH)
  set(nvidia ${MGPU_CUDA_PATH}/include/cub/block/block_scan.cuh cub MGPU_CUDA_PATH)
  foreach(vendor IN ITEMS amd nvidia)
    list(POP_FRONT ${vendor} header library option)
    if(NOT mgpu_${vendor}_targets)
      continue()
    elseif(NOT EXISTS ${header})
      message(FATAL_ERROR "The sparse routines need ${library}, and there is no ${header}. Run "
                          "scripts/setup, or set ${option}.")
    endif()
    file(READ ${header} text)
    string(FIND "${text}" "\n\n" end)
    string(SUBSTRING "${text}" 0 ${end} notice)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/licenses/LICENSE.${library} CONTENT "${notice}\n")
    install(FILES ${PROJECT_BINARY_DIR}/licenses/LICENSE.${library} TYPE DOC)
  endforeach()
endfunction()

# The launch plans of a header of operations, with a code object for each GPU.
function(mgpu_add_plan name)
  cmake_parse_arguments(PARSE_ARGV 1 has "OWN_KERNELS;GRID_KERNELS;NO_KERNELS;PRIMITIVES;TUNED" "" "")
  set(stem ${generated}/${name})
  target_sources(${archive} PRIVATE ${stem}_plan.cpp)
  set(flags -nogpuinc)
  set(tuned "")
  if(has_PRIMITIVES)
    set(flags --rocm-path=${MGPU_ROCM_PATH} -Wno-macro-redefined -Wno-unused-command-line-argument)
  elseif(has_GRID_KERNELS)
    # Inlining all at once, and not level by level, halves the time of these large kernels.
    list(APPEND flags ${mgpu_rolled_loops} -mllvm -force-attribute=alwaysinline)
  elseif(has_NO_KERNELS)
    return()
  endif()
  if(has_PRIMITIVES)
    mgpu_require_primitives()
  endif()
  if(has_TUNED)
    set(tuned TUNED)
  endif()
  if(code_targets)
    mgpu_compile_code_objects(${images}/mgpu_${name} ${stem}_kernels.hip ${tuned}
                              TARGETS ${code_targets} FLAGS ${flags})
    list(TRANSFORM code_targets PREPEND ${images}/mgpu_${name}. OUTPUT_VARIABLE codes)
    mgpu_depend_on_embedded(${name}_plan ${stem}_plan.cpp ${codes})
  endif()
endfunction()

# Their bodies for a thread, wave and team.
function(mgpu_add_bodies name)
  cmake_parse_arguments(PARSE_ARGV 1 is "TUNED;HOST_ONLY" "" "")
  set(targets ${host_device} ${vendors})
  if(is_HOST_ONLY)
    set(targets "")
  elseif(is_TUNED)
    list(PREPEND targets ${mgpu_gpu_targets})
  endif()
  set(body ${generated}/${name}_group.cpp)
  mgpu_add_member(${name}_group HOST ${body} DEVICE ${body} TARGETS ${targets})
endfunction()

# All public names of a routine.
function(mgpu_add_names name)
  cmake_parse_arguments(PARSE_ARGV 1 is "HOST_ONLY" "" "")
  set(targets ${host_device} ${vendors})
  if(is_HOST_ONLY)
    set(targets "")
  endif()
  set(stem ${generated}/${name})
  mgpu_add_member(${name}_names HOST ${stem}_names.cpp DEVICE ${stem}_device_names.cpp
                  TARGETS ${targets} FLAGS -include bitcode/archive/gfx12_check.hpp)
  # A section for each name would add about 0.7 MB to the archive.
  set_property(SOURCE ${stem}_names.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-function-sections)
endfunction()
