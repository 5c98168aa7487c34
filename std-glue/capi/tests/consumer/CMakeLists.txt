# A game that finds an installed copy, and links an example with each library.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

find_package(hitscan 0.1 REQUIRED)
foreach(library static shared)
    add_executable(level_${library} ../../examples/level.c)
    target_link_libraries(level_${library} PRIVATE hitscan::${library})
endforeach()
hitscan_copy_dll(level_shared)
