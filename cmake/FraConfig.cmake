# Gives Fra::fra and Fra::static for C, and Fra::cpp and Fra::cpp_static for C++.
if(TARGET Fra::fra)
    return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/FraTargets.cmake")

# Only C++ needs GLM, and the compiler may find it without a package.
if(NOT TARGET glm::glm)
    find_package(glm CONFIG QUIET)
endif()
if(TARGET glm::glm)
    set_property(TARGET Fra::cpp Fra::cpp_static APPEND PROPERTY INTERFACE_LINK_LIBRARIES glm::glm)
endif()
