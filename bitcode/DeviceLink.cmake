# The headers for clang, and the files that a device link loads.

# The headers act only under the LLVM release that built them.
string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" llvm_release ${CMAKE_CXX_COMPILER_VERSION})
set(llvm_major ${CMAKE_MATCH_1})
set(llvm_minor ${CMAKE_MATCH_2})

# With -I for this folder, <math.h> leaves the standard names in the object.
set(headers ${generated}/include/mgpu/clang)
foreach(vendor IN ITEMS amdgpu nvptx)
  set(has_${vendor} 0)
endforeach()
foreach(vendor IN LISTS vendors)
  set(has_${vendor} 1)
endforeach()
configure_file(${libm}/clang/__mgpu_late_math.h.in ${headers}/__mgpu_late_math.h @ONLY)
foreach(name IN ITEMS __mgpu_math __clang_cuda_math __clang_hip_math __clang_cuda_complex_builtins
                      complex_cmath)
  configure_file(${libm}/clang/${name}.h ${headers}/${name}.h COPYONLY)
endforeach()
install(DIRECTORY ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mgpu)
target_include_directories(mgpu_headers INTERFACE $<BUILD_INTERFACE:${headers}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/mgpu/clang>)

# With -B for this folder, the device link loads the plugin.
set(link_folder ${PROJECT_BINARY_DIR}/lib/mgpu)
set(installed_link_folder ${CMAKE_INSTALL_LIBDIR}/mgpu)
foreach(name IN ITEMS clang-linker-wrapper find-plugin)
  configure_file(driver/${name}.in ${link_folder}/${name} @ONLY)
  install(PROGRAMS ${link_folder}/${name} DESTINATION ${installed_link_folder})
endforeach()
foreach(name IN ITEMS ld.lld clang-nvlink-wrapper)
  configure_file(driver/device-linker ${link_folder}/device/${name} COPYONLY)
  install(PROGRAMS driver/device-linker DESTINATION ${installed_link_folder}/device RENAME ${name})
endforeach()
file(CONFIGURE OUTPUT ${link_folder}/device/libompdevice.a CONTENT "!<arch>\n")
install(FILES ${link_folder}/device/libompdevice.a DESTINATION ${installed_link_folder}/device)

mgpu_add_archive(mgpu_anchor)
mgpu_add_member(libm_anchor ARCHIVE mgpu_anchor DEVICE ${root}/bitcode/archive/libm_anchor.cpp KIND openmp
                TARGETS ${vendors})

mgpu_add_archive(mgpu_adapter)
mgpu_add_member(llvm19_adapter ARCHIVE mgpu_adapter DEVICE ${root}/bitcode/compat/llvm19_runtime/adapter.cpp
                KIND openmp TARGETS ${vendors})
if(mgpu_amd_targets)
  mgpu_add_member(llvm19_heap ARCHIVE mgpu_adapter DEVICE ${root}/bitcode/compat/llvm19_runtime/heap.cpp
                  KIND openmp TARGETS amdgpu)
endif()
set(link_files mgpu_anchor mgpu_adapter)

if(MGPU_FLANG)
  mgpu_add_archive(mgpu_flang_runtime)
  foreach(name IN ITEMS allocation assignment inquiries number_model products reductions stop
                        transformations nvidia_heap)
    set(targets ${vendors})
    if(name STREQUAL "nvidia_heap")
      list(REMOVE_ITEM targets amdgpu)
    endif()
    # With every helper inlined, as in the routines, each entry point would be long.
    mgpu_add_member(flang_${name} ARCHIVE mgpu_flang_runtime KIND openmp TARGETS ${targets}
                    DEVICE ${root}/bitcode/compat/flang_runtime/${name}.cpp
                    FLAGS -Os -fno-unroll-loops -mllvm -inline-threshold=50)
  endforeach()
  # Named as a routine is, so that a link reads only those that it calls.
  set(letters s d c z)
  set(elements float double Complex<float> Complex<double>)
  foreach(letter element IN ZIP_LISTS letters elements)
    mgpu_add_member(${letter}matmul_names ARCHIVE mgpu_flang_runtime KIND openmp TARGETS ${vendors}
                    DEVICE ${root}/bitcode/compat/flang_runtime/matmul.cpp
                    FLAGS -DMGPU_LETTER=${letter} -DMGPU_ELEMENT=${element})
  endforeach()
  list(APPEND link_files mgpu_flang_runtime)
endif()

file(GLOB plugin_sources CONFIGURE_DEPENDS plugin/*.cpp plugin/*/*.cpp compat/*.cpp)
list(FILTER plugin_sources EXCLUDE REGEX "_host\\.cpp$")

# Its source, and the command that builds that for another LLVM.
file(GLOB shipped CONFIGURE_DEPENDS plugin/*.hpp plugin/*/*.hpp compat/repairs.hpp
     ${root}/backends/core/*.hpp ${root}/backends/device/*.hpp ${root}/backends/openmp/kernel_kind.hpp
     ${root}/backends/host/device/*.hpp ${root}/backends/openmp/runtime.hpp)
foreach(file IN LISTS plugin_sources shipped)
  cmake_path(GET file PARENT_PATH folder)
  file(RELATIVE_PATH folder ${root} ${folder})
  install(FILES ${file} DESTINATION ${installed_link_folder}/plugin-source/${folder})
endforeach()
set(plugin_flags "-std=c++20 -fno-exceptions -fno-rtti -fvisibility=hidden \
'-DMGPU_VERSION=\"${PROJECT_VERSION}\"' '-DMGPU_TARGET_HEADER=<backends/host/device/target.hpp>'")
file(RELATIVE_PATH link_folder_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/mgpu)
configure_file(driver/mgpu-build-plugin.in mgpu-build-plugin @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/mgpu-build-plugin TYPE BIN)

# A plugin for each LLVM. It takes that LLVM's symbols from the program that loads it.
foreach(llvm IN LISTS mgpu_plugin_llvms)
  file(STRINGS ${llvm}/include/llvm/Config/llvm-config.h release REGEX "LLVM_VERSION_STRING")
  string(REGEX MATCH "[0-9]+\\.[0-9]+" release "${release}")
  set(plugin mgpu_plugin_${release})
  if(TARGET ${plugin})
    continue()
  endif()
  add_library(${plugin} MODULE ${plugin_sources})
  target_include_directories(${plugin} PRIVATE ${root})
  target_include_directories(${plugin} SYSTEM PRIVATE ${llvm}/include)
  target_compile_options(${plugin} PRIVATE ${mgpu_language_flags} ${mgpu_warnings})
  target_compile_definitions(${plugin} PRIVATE MGPU_VERSION="${PROJECT_VERSION}"
                             MGPU_TARGET_HEADER=<backends/host/device/target.hpp>)
  # In one piece, since LLVM's headers take nearly all the time.
  set_target_properties(${plugin} PROPERTIES PREFIX "" OUTPUT_NAME plugin-${release} UNITY_BUILD ON
                        UNITY_BUILD_BATCH_SIZE 0)
  set_property(TARGET mgpu_link_flags APPEND PROPERTY INTERFACE_LINK_DEPENDS
               $<BUILD_INTERFACE:$<TARGET_FILE:${plugin}>>)
  list(APPEND link_files ${plugin})
  list(APPEND plugins ${plugin})
endforeach()

set_target_properties(${link_files} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${link_folder}
                      LIBRARY_OUTPUT_DIRECTORY ${link_folder})
add_dependencies(mgpu-helpers ${link_files})
install(TARGETS ${link_files} DESTINATION ${installed_link_folder})
foreach(plugin IN LISTS plugins)
  mgpu_drop_run_path(${plugin} ${installed_link_folder})
endforeach()

set(folder "$<BUILD_INTERFACE:${link_folder}>\
$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${installed_link_folder}>")
set(by_llvm "$<OR:$<C_COMPILER_ID:Clang>,$<CXX_COMPILER_ID:Clang>,$<HIP_COMPILER_ID:Clang>,\
$<CUDA_COMPILER_ID:Clang>,$<Fortran_COMPILER_ID:LLVMFlang>>")
target_link_options(mgpu_link_flags INTERFACE "$<${by_llvm}:-B${folder}>")

# With -B for this folder, flang leaves bitcode for NVIDIA too.
if(MGPU_FLANG)
  set(sources compile ptxas)
  set(scripts flang ptxas)
  foreach(source script IN ZIP_LISTS sources scripts)
    configure_file(driver/flang-${source} ${link_folder}/flang/${script} COPYONLY)
    install(PROGRAMS driver/flang-${source} DESTINATION ${installed_link_folder}/flang RENAME ${script})
  endforeach()
  file(MAKE_DIRECTORY ${link_folder}/flang/hlfir)
  file(GLOB rewrites CONFIGURE_DEPENDS compat/hlfir/*.py)
  foreach(file IN LISTS rewrites ITEMS ${generated}/arrays.json)
    configure_file(${file} ${link_folder}/flang/hlfir/ COPYONLY)
    install(FILES ${file} DESTINATION ${installed_link_folder}/flang/hlfir)
  endforeach()
  target_compile_options(mgpu_link_flags INTERFACE
                         "$<$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>:-B${folder}/flang>")
endif()
