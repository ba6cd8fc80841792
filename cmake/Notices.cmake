# Gathers the notices of all that is compiled into Fra, from the sources that cargo builds. Run it in the checkout:
#   cmake -DOUTPUT=FILE [-DCARGO=cargo] [-DWITH_PROGRAM=ON] [-DRUST_TARGET=TRIPLE] -P cmake/Notices.cmake
cmake_minimum_required(VERSION 3.21)

if(NOT CARGO)
    set(CARGO cargo)
endif()
if(NOT RUST_TARGET)
    set(RUST_TARGET host-tuple)
endif()
if(NOT WITH_PROGRAM)
    set(features --no-default-features)
endif()
execute_process(COMMAND "${CARGO}" tree --locked ${features} --target ${RUST_TARGET} --edges normal,no-proc-macro --prefix none --color never
    OUTPUT_VARIABLE tree COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CARGO}" metadata --locked ${features} --format-version 1 --filter-platform ${RUST_TARGET}
    OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)

# Without the first line, which is Fra.
string(REGEX MATCHALL "\n[^ \n]+ v[^ \n]+" crates "${tree}")
list(TRANSFORM crates STRIP)
# It only builds, but what it builds is Lua.
if(WITH_PROGRAM AND metadata MATCHES "{\"name\":\"lua-src\",\"version\":\"([^\"]+)\"")
    list(APPEND crates "lua-src v${CMAKE_MATCH_1}")
endif()
list(REMOVE_DUPLICATES crates)
list(SORT crates)

# Sets `package` to a crate's entry in the metadata. CMake would parse the whole of it for each question.
function(find_package_entry name version)
    string(FIND "${metadata}" "{\"name\":\"${name}\",\"version\":\"${version}\"," start)
    string(SUBSTRING "${metadata}" ${start} -1 rest)
    string(FIND "${rest}" ",\"rust_version\":" end)
    string(SUBSTRING "${rest}" 0 ${end} entry)
    set(package "${entry}}" PARENT_SCOPE)
endfunction()

# Adds a text, or says where the same one stands.
macro(add_text label text_variable)
    string(SHA1 digest "${${text_variable}}")
    if(DEFINED first_with_${digest})
        string(APPEND notices "\n--- ${label}: the same text as ${first_with_${digest}}\n")
    else()
        set(first_with_${digest} "${label} of ${crate}")
        string(APPEND notices "\n--- ${label}\n\n${${text_variable}}\n")
    endif()
endmacro()

string(REPEAT "=" 80 rule)
set(notices "Third-party notices

Fra's libraries and its program contain the works below, and Rust's standard library (MIT OR Apache-2.0, copyright The
Rust Project Contributors). Pass this file on with them. Where a work comes with no text of its own, its licence has the
terms that are in LICENSE-APACHE or LICENSE-MIT, with its authors as the holders of the copyright. The source of each
work is in Rust's package registry, under the name and the version that it has here.
")
if(RUST_TARGET MATCHES "windows-gnu$")
    string(APPEND notices "They also contain GCC's run-time libraries (GPL-3.0 with the GCC Runtime Library Exception), and those of
MinGW-w64 with its winpthreads (MIT, BSD and ZPL-2.1, copyright the mingw-w64 project and Lockless Inc.).
")
endif()
foreach(crate IN LISTS crates)
    string(REGEX MATCH "(.*) v(.*)" ignored "${crate}")
    find_package_entry("${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
    string(APPEND notices "\n${rule}\n${crate}\n")
    foreach(field license repository authors)
        string(JSON value GET "${package}" ${field})
        string(REGEX REPLACE "[][\"]" "" value "${value}")
        string(REGEX REPLACE "[ \n\t]+" " " value "${value}")
        string(STRIP "${value}" value)
        if(value)
            string(APPEND notices "${field}: ${value}\n")
        endif()
    endforeach()

    # The crate has the sources of these two, and not their licences.
    if(crate MATCHES "^spirv-tools-sys ")
        string(APPEND notices "contains: SPIRV-Tools (Apache-2.0) and SPIRV-Headers (MIT), copyright The Khronos Group Inc., "
            "Google LLC and their contributors\n")
    endif()

    string(JSON manifest GET "${package}" manifest_path)
    cmake_path(GET manifest PARENT_PATH folder)
    file(GLOB_RECURSE files RELATIVE "${folder}" "${folder}/*")
    foreach(file IN LISTS files)
        string(TOLOWER "${file}" lower)
        if(lower MATCHES "^(tests?|examples|benches)/|\\.rs$")
            continue()
        elseif(lower MATCHES "(^|/)((un)?licen[cs]e|copying|copyright|notice)|^fonts/.*\\.txt$")
            file(READ "${folder}/${file}" text)
            add_text("${file}" text)
        elseif(lower MATCHES "(^|/)(meshoptimizer|lua-5\\.4[^/]*/lua)\\.h$")
            # These C libraries have their notice at the end of their header.
            file(READ "${folder}/${file}" text)
            string(FIND "${text}" "* Copyright" start REVERSE)
            string(SUBSTRING "${text}" ${start} -1 text)
            string(REGEX REPLACE "\n *\\*+/.*" "\n" text "${text}")
            add_text("${file}" text)
        endif()
    endforeach()
endforeach()
file(WRITE "${OUTPUT}" "${notices}")
