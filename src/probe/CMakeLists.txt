# The three helpers are plain C and need only the C library: they share a process with any release of HIP.
set(helper_folder ${CMAKE_INSTALL_LIBEXECDIR}/gfxcheck)

add_executable(gfxcheck-probe child/main.c child/hip_server.c child/keeper.c child/supervisor.c)
add_library(gfxcheck-watcher MODULE watcher/audit.c watcher/calls.c watcher/hooks.c watcher/images.c watcher/objects.c
                                    watcher/record.c watcher/subjects.c)
add_library(gfxcheck-virtual-gpu MODULE driver/drm.c driver/events.c driver/files.c driver/kfd.c driver/queues.c)
target_include_directories(gfxcheck-virtual-gpu PRIVATE driver/shim)
# The driver defines the functions that fortification and 64-bit offsets would rename.
target_compile_options(gfxcheck-virtual-gpu PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -U_TIME_BITS)
# As a library would be compiled: old loaders get a position-independent program's copies of `stdout` wrong.
set_target_properties(gfxcheck-probe PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(gfxcheck-probe PRIVATE -fPIC)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_link_options(gfxcheck-probe PRIVATE LINKER:--wrap=__libc_start_main)
endif()

# An older C library keeps some functions in these; see old_glibc.h. The watcher needs none of them.
foreach(helper gfxcheck-probe gfxcheck-virtual-gpu)
  target_link_libraries(${helper} PRIVATE -Wl,--push-state,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0
                                          -Wl,--pop-state)
endforeach()

foreach(helper gfxcheck-probe gfxcheck-virtual-gpu gfxcheck-watcher)
  set_target_properties(${helper} PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden PREFIX ""
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(${helper} PRIVATE ..)
  target_compile_definitions(${helper} PRIVATE _GNU_SOURCE)
  # Whatever flags the whole build was given, a sanitizer's runtime must stay out of HIP's process.
  target_compile_options(${helper} PRIVATE -fno-sanitize=all)
  target_link_options(${helper} PRIVATE -fno-sanitize=all)
  add_dependencies(gfxcheck ${helper})
  install(TARGETS ${helper} DESTINATION ${helper_folder})
endforeach()

cmake_path(ABSOLUTE_PATH helper_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE helpers_from_program)
cmake_path(RELATIVE_PATH helpers_from_program BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR})
set_source_files_properties(helpers.cpp TARGET_DIRECTORY gfxcheck_core PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_DEFINITIONS GFXCHECK_HELPER_FOLDER="${helpers_from_program}")
