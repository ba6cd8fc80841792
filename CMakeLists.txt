# Builds Fra with cargo, and installs it. docs/install.md has the targets and the options.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Fra VERSION ${version} DESCRIPTION "A real-time 3D engine core on Vulkan" LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Cargo.toml include/fra.h)

include(GNUInstallDirs)

option(FRA_BUILD_PROGRAM "Build the fra program" ${PROJECT_IS_TOP_LEVEL})
option(FRA_INSTALL "Install Fra's files" ${PROJECT_IS_TOP_LEVEL})
set(cargo_folder "${PROJECT_BINARY_DIR}/cargo")
if(NOT "$ENV{CARGO_TARGET_DIR}" STREQUAL "")
    get_filename_component(cargo_folder "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
elseif(IS_DIRECTORY "${PROJECT_SOURCE_DIR}/target/release")
    set(cargo_folder "${PROJECT_SOURCE_DIR}/target")
endif()
set(FRA_CARGO_TARGET_DIR "${cargo_folder}" CACHE PATH "Where cargo builds. Projects may share it")
find_program(FRA_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT FRA_CARGO)
    message(FATAL_ERROR "Fra is built with cargo, which was not found: see https://rustup.rs")
endif()

include(cmake/Systems.cmake)
set(FRA_RUST_TARGET "${usual_rust_target}" CACHE STRING "Rust's name for the system to build for, or nothing for cargo's own")
set(built "${FRA_CARGO_TARGET_DIR}/release")
if(FRA_RUST_TARGET)
    set(built "${FRA_CARGO_TARGET_DIR}/${FRA_RUST_TARGET}/release")
    set(rust_target --target "${FRA_RUST_TARGET}")
endif()
set(program "${built}/fra${CMAKE_EXECUTABLE_SUFFIX}")
if(FRA_BUILD_PROGRAM)
    set(selection --lib --bins)
else()
    set(selection --lib --no-default-features)
endif()
# It runs in every build, since only cargo knows what is stale.
add_custom_target(fra_cargo ALL
    COMMAND "${FRA_CARGO}" build --release --locked ${selection} ${rust_target} --target-dir "${FRA_CARGO_TARGET_DIR}"
    BYPRODUCTS "${PROJECT_BINARY_DIR}/${archive}"
    # The copy is what CMake links and cleans, so that it leaves a shared cargo folder alone.
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}/${cargo_archive}" "${PROJECT_BINARY_DIR}/${archive}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

set(installed_headers "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set(installed_archive "${CMAKE_INSTALL_LIBDIR}/${archive}")
if(NOT IS_ABSOLUTE "${installed_archive}")
    string(PREPEND installed_archive "$<INSTALL_PREFIX>/")
endif()
add_library(fra_static INTERFACE)
add_dependencies(fra_static fra_cargo)
target_include_directories(fra_static INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" ${installed_headers})
target_link_libraries(fra_static INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/${archive}>" "$<INSTALL_INTERFACE:${installed_archive}>" ${system_libraries})

# The shared library is linked from the static one. Cargo's own has no soname, so that it runs where it is built.
file(READ include/fra.h header)
string(REGEX MATCHALL "\n[A-Za-z][^(\n]*[ *]fra_[a-z0-9_]+\\(" functions "${header}")
list(TRANSFORM functions REPLACE ".*(fra_[a-z0-9_]+)\\($" "\\1")
file(CONFIGURE OUTPUT shared.c CONTENT "#include <fra.h>\n")
add_library(fra_shared SHARED "${PROJECT_BINARY_DIR}/shared.c")
target_include_directories(fra_shared PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" ${installed_headers})
target_link_libraries(fra_shared PRIVATE "$<BUILD_INTERFACE:fra_static>")
fra_export_only(fra_shared ${functions})
set_target_properties(fra_shared PROPERTIES OUTPUT_NAME fra VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(NOT TARGET glm::glm)
    find_package(glm CONFIG QUIET)
endif()
foreach(linkage shared static)
    add_library(fra_cpp_${linkage} INTERFACE)
    target_compile_features(fra_cpp_${linkage} INTERFACE cxx_std_20)
    target_include_directories(fra_cpp_${linkage} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bindings/cpp>")
    target_link_libraries(fra_cpp_${linkage} INTERFACE fra_${linkage})
    if(TARGET glm::glm)
        target_link_libraries(fra_cpp_${linkage} INTERFACE "$<BUILD_INTERFACE:glm::glm>")
    endif()
endforeach()

set(targets fra_shared fra_static fra_cpp_shared fra_cpp_static)
set(public_names fra static cpp cpp_static)
foreach(target name IN ZIP_LISTS targets public_names)
    add_library(Fra::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endforeach()

if(FRA_INSTALL)
    include(cmake/Install.cmake)
endif()
