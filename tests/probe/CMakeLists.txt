# The probe's tests run against Debian's real HIP runtime; the fake one is only for crashes and hangs.
find_library(GFXCHECK_TEST_HIP NAMES amdhip64 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_DEFAULT_PATH)
find_path(GFXCHECK_TEST_HIP_HEADERS hip/hip_runtime_api.h PATHS /usr/include NO_DEFAULT_PATH)
if(NOT GFXCHECK_TEST_HIP OR NOT GFXCHECK_TEST_HIP_HEADERS)
  message(FATAL_ERROR "The tests need Debian's libamdhip64-dev")
endif()

add_library(fake_hip MODULE fake_hip.c)
target_compile_definitions(fake_hip PRIVATE _GNU_SOURCE)
target_compile_options(fake_hip PRIVATE -fno-sanitize=all)
target_link_options(fake_hip PRIVATE -fno-sanitize=all)
add_dependencies(gfxcheck_tests fake_hip)
target_compile_definitions(gfxcheck_tests PRIVATE GFXCHECK_TEST_HIP="${GFXCHECK_TEST_HIP}"
                                                  GFXCHECK_FAKE_HIP="$<TARGET_FILE:fake_hip>"
                                                  GFXCHECK_HELPERS_FROM_PREFIX="${CMAKE_INSTALL_LIBEXECDIR}/gfxcheck")

add_executable(hip_declarations hip_declarations.cpp)
target_link_libraries(hip_declarations PRIVATE gfxcheck_core)
add_test(NAME Probe.DeclaresHipAsItsHeadersDo COMMAND hip_declarations)

find_package(Python3 3.10 REQUIRED)
add_test(NAME Probe.ConformanceSample
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/conformance --gfxcheck $<TARGET_FILE:gfxcheck>
                 --hip-library ${GFXCHECK_TEST_HIP} --sample 2 --seed 1)
foreach(group WhatItSays TheProgram TheCall)
  add_test(NAME Run.${group} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_test.py $<TARGET_FILE:gfxcheck>
                                     ${GFXCHECK_TEST_HIP} ${group})
endforeach()
