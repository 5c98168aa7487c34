# Gives the targets hitscan::static and hitscan::shared, through add_subdirectory or FetchContent, and
# installs a package that gives them through find_package.
cmake_minimum_required(VERSION 3.21)

# A published crate states its own version, and one in the repository has the workspace's.
file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
if(NOT version)
    file(STRINGS ../../Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
endif()
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(hitscan VERSION ${version} LANGUAGES C)

# Rust on Windows builds for MSVC unless it is told otherwise.
set(rust_target "")
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(rust_target x86_64-pc-windows-gnu)
endif()
set(HITSCAN_RUST_TARGET "${rust_target}" CACHE STRING "The target that cargo builds for; empty is the host")
set(HITSCAN_LIBRARY_DIR "" CACHE PATH "A folder of libraries that are already built; empty runs cargo")
option(HITSCAN_EXAMPLES "Build the examples and tests" ${PROJECT_IS_TOP_LEVEL})

# The names that cargo gives.
if(MINGW)
    set(static_name libhitscan_c.a)
    set(shared_name hitscan_c.dll)
    set(implib_name libhitscan_c.dll.a)
elseif(WIN32)
    set(static_name hitscan_c.lib)
    set(shared_name hitscan_c.dll)
    set(implib_name hitscan_c.dll.lib)
else()
    set(static_name libhitscan_c.a)
    set(shared_name "libhitscan_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(implib_name "")
endif()

set(folder "${HITSCAN_LIBRARY_DIR}")
if(NOT HITSCAN_LIBRARY_DIR)
    cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR cargo ${HITSCAN_RUST_TARGET} release OUTPUT_VARIABLE folder)
endif()
set(archive "${folder}/${static_name}")
set(shared "${folder}/${shared_name}")
set(implib "")
if(WIN32)
    set(implib "${folder}/${implib_name}")
endif()

# Cargo's archive would replace some of the host's libm, so on ELF systems a copy is linked instead.
set(static "${archive}")
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(static "${CMAKE_CURRENT_BINARY_DIR}/static/${static_name}")
    add_custom_command(OUTPUT "${static}"
        COMMAND "${CMAKE_COMMAND}" -E env "LD=${CMAKE_LINKER}" "OBJCOPY=${CMAKE_OBJCOPY}" "AR=${CMAKE_AR}"
                sh "${CMAKE_CURRENT_SOURCE_DIR}/hide-symbols" "${archive}" "${static}"
        DEPENDS "${archive}" hide-symbols
        VERBATIM)
endif()
add_custom_target(hitscan_archive DEPENDS "${static}")

include(cmake/hitscanTargets.cmake)
_hitscan_import("${CMAKE_CURRENT_SOURCE_DIR}/include" "${static}" "${shared}" "${implib}")
add_dependencies(hitscan::static hitscan_archive)

if(NOT HITSCAN_LIBRARY_DIR)
    # Optimised in every configuration: without that, each SIMD instruction is a call.
    find_program(HITSCAN_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    list(TRANSFORM HITSCAN_RUST_TARGET PREPEND --target= OUTPUT_VARIABLE target_flag)
    add_custom_target(hitscan_cargo ALL
        COMMAND "${HITSCAN_CARGO}" build --release --package hitscan-capi ${target_flag}
                --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        BYPRODUCTS "${archive}" "${shared}" ${implib}
        USES_TERMINAL VERBATIM)
    add_dependencies(hitscan_archive hitscan_cargo)
    add_dependencies(hitscan::shared hitscan_cargo)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(hitscan_archive PROPERTIES EXCLUDE_FROM_ALL FALSE)
    include(cmake/install.cmake)
endif()

if(HITSCAN_EXAMPLES)
    enable_language(CXX)
    enable_testing()
    function(hitscan_program source library)
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${name} "${source}")
        set_target_properties(${name} PROPERTIES C_STANDARD 11 CXX_STANDARD 17)
        target_link_libraries(${name} PRIVATE ${library})
        if(hitscan::shared IN_LIST library)
            hitscan_copy_dll(${name})
        endif()
        add_test(NAME ${name} COMMAND ${name} ${ARGN})
    endfunction()
    hitscan_program(examples/level.c hitscan::static)
    hitscan_program(examples/fleet.cpp hitscan::shared)
    hitscan_program(tests/no_heap.c hitscan::static)
    foreach(test queries misuse shapes bodies motion characters grids terrain)
        hitscan_program(tests/${test}.c hitscan::shared)
    endforeach()
    # A published crate lacks these files.
    set(fixtures "${CMAKE_CURRENT_SOURCE_DIR}/../../tests/fixtures/v1")
    if(EXISTS "${fixtures}")
        hitscan_program(tests/structures.c hitscan::shared "${fixtures}")
    endif()
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        hitscan_program(tests/host_libm.c hitscan::static)
        hitscan_program(tests/float_mode.c "hitscan::shared;m")
    endif()
endif()
