# What `cmake --install` writes. The tree can be moved afterwards.
include(CMakePackageConfigHelpers)

install(TARGETS ${targets} EXPORT Fra)
install(FILES "${PROJECT_BINARY_DIR}/${archive}" TYPE LIB)
install(DIRECTORY include/ bindings/cpp/ TYPE INCLUDE)
install(DIRECTORY bindings/lua/fra DESTINATION "${CMAKE_INSTALL_DATADIR}/lua/5.1")

# Made while building, so that installing as root needs no cargo.
set(notices "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt")
add_custom_command(OUTPUT "${notices}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${notices}" "-DCARGO=${FRA_CARGO}" "-DWITH_PROGRAM=${FRA_BUILD_PROGRAM}"
        "-DRUST_TARGET=${FRA_RUST_TARGET}" -P cmake/Notices.cmake
    DEPENDS Cargo.toml Cargo.lock cmake/Notices.cmake
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
add_custom_target(fra_notices ALL DEPENDS "${notices}")
add_dependencies(fra_notices fra_cargo)
install(FILES LICENSE-APACHE LICENSE-MIT "${notices}" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/fra")
if(FRA_BUILD_PROGRAM)
    install(PROGRAMS "${program}" TYPE BIN)
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Fra")
install(EXPORT Fra NAMESPACE Fra:: FILE FraTargets.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(FraConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/FraConfig.cmake "${PROJECT_BINARY_DIR}/FraConfigVersion.cmake" DESTINATION "${package_folder}")

# Paths start at the .pc file, because `cmake --install --prefix` chooses the prefix after this is written.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE pc_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE pc_lib)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE pc_include)
list(TRANSFORM system_libraries PREPEND -l REGEX "^[^-]" OUTPUT_VARIABLE pc_private)
list(JOIN pc_private " " pc_private)
set(pc_libs "-L\${libdir} -lfra")
configure_file(cmake/fra.pc.in fra.pc @ONLY)
# Where both libraries are, -lfra takes the shared one even with `pkg-config --static`.
set(pc_libs "-L\${libdir} -l:${archive} ${pc_private}")
configure_file(cmake/fra.pc.in fra-static.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/fra.pc" "${PROJECT_BINARY_DIR}/fra-static.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
