# What find_package(mgpu) and pkg-config read, which works wherever the prefix is moved, and CPack.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mgpu)
write_basic_package_version_file(mgpuConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT mgpu NAMESPACE mgpu:: FILE mgpuTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/mgpuConfig.cmake cmake/FortranModule.cmake cmake/UseBackend.cmake
        ${PROJECT_BINARY_DIR}/mgpuConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(mgpu_add_pkg_config suffix definition)
  set(mgpu${suffix} "-I\${includedir}/mgpu/clang")
  set(names mgpu${suffix})
  if(MGPU_FLANG)
    set(mgpu${suffix}-flang "-B\${libdir}/mgpu/flang")
    list(APPEND names mgpu${suffix}-flang)
  endif()
  foreach(name IN LISTS names)
    set(cflags "${${name}}${definition}")
    configure_file(cmake/mgpu.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endforeach()
endfunction()
mgpu_add_pkg_config("" "")
if(MGPU_BUILD_ILP64)
  mgpu_add_pkg_config(_ilp64 " -DMGPU_ILP64")
endif()

install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN demo EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  string(REGEX MATCH "^[0-9]+" llvm ${CMAKE_CXX_COMPILER_VERSION})
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_FILE_NAME mgpu-${PROJECT_VERSION})
  set(CPACK_PACKAGE_CONTACT "The mgpu project")
  set(CPACK_PACKAGE_DESCRIPTION "BLAS, LAPACK and libm inside OpenMP, HIP and CUDA kernels, bound at \
link time,\nand on the whole GPU from host calls.")
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.34), libstdc++6 (>= 12), zlib1g, binutils")
  # Debian allows one OpenMP runtime at a time, and apt must not remove the user's for these.
  set(or_another "| libomp5-13 | libomp5-14 | libomp5-15 | libomp5-16")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "clang-tools-${llvm}, lld-${llvm}, libomp-19-dev ${or_another} | libomp-22-dev, pkgconf")
  if(MGPU_FLANG)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", flang-22, liboffload-22-dev ${or_another}")
    if(llvm EQUAL 19)
      string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", clang-tools-22, lld-22")
    endif()
  endif()
  include(CPack)
endif()
