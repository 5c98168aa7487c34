# The targets, both in a build that adds hitscan's folder and from an installed copy.

# Defines hitscan::static and hitscan::shared. Only Windows has an import library.
function(_hitscan_import include static shared implib)
    add_library(hitscan::static STATIC IMPORTED GLOBAL)
    add_library(hitscan::shared SHARED IMPORTED GLOBAL)
    set_target_properties(hitscan::static PROPERTIES IMPORTED_LOCATION "${static}")
    set_target_properties(hitscan::shared PROPERTIES IMPORTED_LOCATION "${shared}")
    target_include_directories(hitscan::static INTERFACE "${include}")
    target_include_directories(hitscan::shared INTERFACE "${include}")

    # The static library's are those that Rust's standard library needs.
    if(WIN32)
        set_target_properties(hitscan::shared PROPERTIES IMPORTED_IMPLIB "${implib}")
        target_link_libraries(hitscan::static INTERFACE ntdll userenv ws2_32 dbghelp)
    else()
        get_filename_component(name "${shared}" NAME)
        if(APPLE)
            set(name "@rpath/${name}")
        endif()
        set_target_properties(hitscan::shared PROPERTIES IMPORTED_SONAME "${name}")
        find_package(Threads REQUIRED)
        target_link_libraries(hitscan::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)
    endif()
endfunction()

# On Windows, which has no run path, puts the DLL beside a program that links hitscan::shared.
function(hitscan_copy_dll program)
    if(WIN32)
        add_custom_command(TARGET ${program} POST_BUILD
            COMMAND "${CMAKE_COMMAND}" -E copy_if_different
                    "$<TARGET_FILE:hitscan::shared>" "$<TARGET_FILE_DIR:${program}>"
            VERBATIM)
    endif()
endfunction()
