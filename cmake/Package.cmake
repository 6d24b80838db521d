# What find_package(mgpu) and pkg-config read. Both work wherever the prefix is moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mgpu)
write_basic_package_version_file(mgpuConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT mgpu NAMESPACE mgpu:: FILE mgpuTargets.cmake DESTINATION ${package_folder})
install(FILES cmake/mgpuConfig.cmake cmake/UseBackend.cmake
        ${PROJECT_BINARY_DIR}/mgpuConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/mgpu.pc.in mgpu.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/mgpu.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
