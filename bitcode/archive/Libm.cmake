# The archive's members for libm.

set(libm ${root}/frontends/libm)
set(libm_flags -I${generated} -fno-convergent-functions -Wno-return-type-c-linkage
    -include bitcode/archive/amd_checks.hpp)
mgpu_add_member(libm_real DEVICE ${libm}/real.cpp TARGETS ${vendors} FLAGS ${libm_flags})
mgpu_add_member(libm_complex DEVICE ${libm}/complex.cpp TARGETS ${vendors} FLAGS ${libm_flags})
mgpu_add_member(libm_flang DEVICE ${libm}/flang.cpp TARGETS ${vendors} FLAGS ${libm_flags})

if(mgpu_amd_targets)
  set(renames ${root}/bitcode/archive/ocml_renames.yaml)
  # With the archive's denormal mode, so that it is inlined there and into every caller.
  add_custom_command(OUTPUT ${images}/ocml.bc
    COMMAND ${mgpu_llvm_bin}/opt -passes=rewrite-symbols -rewrite-map-file=${renames}
            -denormal-fp-math=dynamic ${mgpu_ocml} -o ${images}/ocml.bc
    DEPENDS ${mgpu_ocml} ${renames} COMMENT "" VERBATIM)
  mgpu_add_member(ocml DEVICE ${images}/ocml.bc TARGETS amdgpu)
  mgpu_add_member(ocml_names DEVICE ${libm}/ocml_names.cpp TARGETS amdgpu FLAGS ${libm_flags})

  execute_process(COMMAND ${CMAKE_CXX_COMPILER} --target=amdgcn-amd-amdhsa -nogpulib
                          --print-supported-cpus
                  OUTPUT_QUIET ERROR_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "gfx[0-9]+[0-9][0-9a-f]" every_gfx "${listing}")
  mgpu_add_member(ocml_controls DEVICE ${root}/bitcode/archive/ocml_controls.cpp TARGETS ${every_gfx} amdgpu)
  install(FILES ${mgpu_ocml_license} TYPE DOC RENAME LICENSE.ocml)
endif()
