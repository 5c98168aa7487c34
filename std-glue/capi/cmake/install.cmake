# Installs the header, the libraries, a CMake package and a pkg-config file. The copy may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(WIN32)
    set(shared_destination "${CMAKE_INSTALL_BINDIR}")
    set(private_libraries "-lntdll -luserenv -lws2_32 -ldbghelp")
else()
    set(shared_destination "${CMAKE_INSTALL_LIBDIR}")
    set(private_libraries "-lpthread -ldl -lm")
endif()
install(FILES include/hitscan.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${static}" ${implib} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(PROGRAMS "${shared}" DESTINATION "${shared_destination}")

set(package_destination "${CMAKE_INSTALL_LIBDIR}/cmake/hitscan")
set(package "${CMAKE_CURRENT_BINARY_DIR}/package")
configure_package_config_file(cmake/hitscanConfig.cmake.in "${package}/hitscanConfig.cmake"
    INSTALL_DESTINATION "${package_destination}"
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_destination
    NO_SET_AND_CHECK_MACRO)
# The ABI only ever grows.
write_basic_package_version_file("${package}/hitscanConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${package}/hitscanConfig.cmake" "${package}/hitscanConfigVersion.cmake" cmake/hitscanTargets.cmake
    DESTINATION "${package_destination}")

file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/hitscan.pc.in "${package}/hitscan.pc" @ONLY)
install(FILES "${package}/hitscan.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
