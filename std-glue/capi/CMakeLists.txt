# Gives the targets hitscan::static and hitscan::shared, through add_subdirectory or FetchContent.
cmake_minimum_required(VERSION 3.21)
project(hitscan LANGUAGES C)

set(HITSCAN_LIBRARY_DIR "" CACHE PATH "A folder of libraries that are already built; empty runs cargo")
option(HITSCAN_EXAMPLES "Build the examples and tests" ${PROJECT_IS_TOP_LEVEL})

set(folder "${HITSCAN_LIBRARY_DIR}")
if(NOT HITSCAN_LIBRARY_DIR)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()
set(archive "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}hitscan_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${folder}/${CMAKE_SHARED_LIBRARY_PREFIX}hitscan_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(products "${shared}")

# Cargo's archive would replace some of the host's libm, so on ELF systems a copy is linked instead.
set(static "${archive}")
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(static "${CMAKE_CURRENT_BINARY_DIR}/static/libhitscan_c.a")
    add_custom_command(OUTPUT "${static}"
        COMMAND "${CMAKE_COMMAND}" -E env "LD=${CMAKE_LINKER}" "OBJCOPY=${CMAKE_OBJCOPY}" "AR=${CMAKE_AR}"
                sh "${CMAKE_CURRENT_SOURCE_DIR}/hide-symbols" "${archive}" "${static}"
        DEPENDS "${archive}" hide-symbols
        VERBATIM)
endif()
add_custom_target(hitscan_archive DEPENDS "${static}")

add_library(hitscan::static STATIC IMPORTED GLOBAL)
add_library(hitscan::shared SHARED IMPORTED GLOBAL)
add_dependencies(hitscan::static hitscan_archive)
set_target_properties(hitscan::static PROPERTIES IMPORTED_LOCATION "${static}")
set_target_properties(hitscan::shared PROPERTIES IMPORTED_LOCATION "${shared}" IMPORTED_NO_SONAME TRUE)
target_include_directories(hitscan::static INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_include_directories(hitscan::shared INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")

# What Rust's standard library needs.
if(WIN32)
    set_target_properties(hitscan::shared PROPERTIES IMPORTED_IMPLIB "${shared}.lib")
    list(APPEND products "${shared}.lib")
    target_link_libraries(hitscan::static INTERFACE ntdll userenv ws2_32 dbghelp)
else()
    find_package(Threads REQUIRED)
    target_link_libraries(hitscan::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)
endif()

if(NOT HITSCAN_LIBRARY_DIR)
    # Optimised in every configuration: without that, each SIMD instruction is a call.
    find_program(HITSCAN_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    add_custom_target(hitscan_cargo ALL
        COMMAND "${HITSCAN_CARGO}" build --release --package hitscan-capi
                --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        BYPRODUCTS "${archive}" ${products}
        USES_TERMINAL VERBATIM)
    add_dependencies(hitscan_archive hitscan_cargo)
    add_dependencies(hitscan::shared hitscan_cargo)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(GNUInstallDirs)
    install(FILES include/hitscan.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    set_target_properties(hitscan_archive PROPERTIES EXCLUDE_FROM_ALL FALSE)
    install(FILES "${static}" ${products} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()

if(HITSCAN_EXAMPLES)
    enable_language(CXX)
    enable_testing()
    function(hitscan_program source library)
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${name} "${source}")
        set_target_properties(${name} PROPERTIES C_STANDARD 11 CXX_STANDARD 17)
        target_link_libraries(${name} PRIVATE ${library})
        add_test(NAME ${name} COMMAND ${name} ${ARGN})
    endfunction()
    hitscan_program(examples/level.c hitscan::static)
    hitscan_program(examples/fleet.cpp hitscan::shared)
    hitscan_program(tests/no_heap.c hitscan::static)
    hitscan_program(tests/host_libm.c hitscan::static)
    hitscan_program(tests/float_mode.c "hitscan::shared;m")
    hitscan_program(tests/queries.c hitscan::shared)
    hitscan_program(tests/structures.c hitscan::shared "${CMAKE_CURRENT_SOURCE_DIR}/../../tests/fixtures/v1")
    hitscan_program(tests/misuse.c hitscan::shared)
endif()
