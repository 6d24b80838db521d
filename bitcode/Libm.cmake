# libm: the archive's members, the headers for clang, and the files that a device link loads.

set(libm ${root}/frontends/libm)
set(libm_flags -I${generated} -fno-convergent-functions -Wno-unknown-assumption
    -Wno-return-type-c-linkage)
mgpu_add_member(libm_real DEVICE ${libm}/real.cpp TARGETS ${vendors} FLAGS ${libm_flags})
mgpu_add_member(libm_complex DEVICE ${libm}/complex.cpp TARGETS ${vendors} FLAGS ${libm_flags})
mgpu_add_member(libm_flang DEVICE ${libm}/flang.cpp TARGETS ${vendors} FLAGS ${libm_flags})

if(mgpu_amd_targets)
  set(renames ${CMAKE_CURRENT_SOURCE_DIR}/ocml_renames.yaml)
  # With the archive's denormal mode, so that it is inlined there and into every caller.
  add_custom_command(OUTPUT ${images}/ocml.bc
    COMMAND ${mgpu_llvm_bin}/opt -passes=rewrite-symbols -rewrite-map-file=${renames}
            -denormal-fp-math=dynamic ${MGPU_OCML} -o ${images}/ocml.bc
    DEPENDS ${MGPU_OCML} ${renames} COMMENT "" VERBATIM)
  mgpu_add_member(ocml DEVICE ${images}/ocml.bc TARGETS amdgpu)
  mgpu_add_member(ocml_names DEVICE ${libm}/ocml_names.cpp TARGETS amdgpu FLAGS ${libm_flags})

  execute_process(COMMAND ${CMAKE_CXX_COMPILER} --target=amdgcn-amd-amdhsa -nogpulib
                          --print-supported-cpus
                  OUTPUT_QUIET ERROR_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "gfx[0-9]+[0-9][0-9a-f]" every_gfx "${listing}")
  mgpu_add_member(ocml_controls DEVICE ${root}/bitcode/ocml_controls.cpp TARGETS ${every_gfx} amdgpu)
  install(FILES ${MGPU_OCML_LICENSE} TYPE DOC RENAME LICENSE.ocml)
endif()

# The headers and the plugin act only under the LLVM release that built them.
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
target_include_directories(mgpu INTERFACE $<BUILD_INTERFACE:${headers}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/mgpu/clang>)

# With -B for this folder, the device link loads the plugin.
set(link_folder ${PROJECT_BINARY_DIR}/lib/mgpu)
set(installed_link_folder ${CMAKE_INSTALL_LIBDIR}/mgpu)
configure_file(clang-linker-wrapper.in ${link_folder}/clang-linker-wrapper @ONLY)
install(PROGRAMS ${link_folder}/clang-linker-wrapper DESTINATION ${installed_link_folder})

mgpu_add_archive(mgpu_anchor)
mgpu_add_member(libm_anchor ARCHIVE mgpu_anchor DEVICE ${root}/bitcode/libm_anchor.cpp KIND openmp
                TARGETS ${vendors})

# It takes LLVM's symbols from the program that loads it.
add_library(mgpu_plugin MODULE plugin/arguments.cpp plugin/fold.cpp plugin/libdevice.cpp
            plugin/libm.cpp plugin/lower.cpp plugin/plugin.cpp plugin/raise.cpp
            plugin/simplify.cpp plugin/team_calls.cpp)
target_include_directories(mgpu_plugin PRIVATE ${root})
target_include_directories(mgpu_plugin SYSTEM PRIVATE ${mgpu_llvm_root}/include)
target_compile_options(mgpu_plugin PRIVATE ${mgpu_language_flags} ${mgpu_warnings})
target_compile_definitions(mgpu_plugin PRIVATE MGPU_VERSION="${PROJECT_VERSION}"
                           MGPU_TARGET_HEADER=<backends/host/target.hpp>)

set_target_properties(mgpu_anchor mgpu_plugin PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${link_folder}
                      LIBRARY_OUTPUT_DIRECTORY ${link_folder})
add_dependencies(mgpu mgpu_anchor mgpu_plugin)
set_property(TARGET mgpu APPEND PROPERTY INTERFACE_LINK_DEPENDS
             $<BUILD_INTERFACE:$<TARGET_FILE:mgpu_plugin>>)
install(TARGETS mgpu_anchor mgpu_plugin DESTINATION ${installed_link_folder})

set(by_llvm "$<OR:$<C_COMPILER_ID:Clang>,$<CXX_COMPILER_ID:Clang>,$<HIP_COMPILER_ID:Clang>,\
$<CUDA_COMPILER_ID:Clang>,$<Fortran_COMPILER_ID:LLVMFlang>>")
target_link_options(mgpu INTERFACE "$<${by_llvm}:-B$<BUILD_INTERFACE:${link_folder}>\
$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${installed_link_folder}>>")
