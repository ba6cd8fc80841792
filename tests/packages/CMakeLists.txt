# A user's project. It takes Fra from the repository FRA_GIT, or else from an installed tree.
cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES C CXX)

if(FRA_GIT)
    include(FetchContent)
    FetchContent_Declare(Fra GIT_REPOSITORY "${FRA_GIT}" GIT_TAG main)
    FetchContent_MakeAvailable(Fra)
else()
    find_package(Fra 0.1 REQUIRED)
endif()

add_executable(from_cpp user.cpp)
target_link_libraries(from_cpp PRIVATE Fra::cpp)
add_executable(from_c user.c)
target_link_libraries(from_c PRIVATE Fra::fra)
add_executable(from_c_static user.c)
target_link_libraries(from_c_static PRIVATE Fra::static)
