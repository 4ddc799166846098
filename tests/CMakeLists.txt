find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp helpers/*.cpp)
add_executable(gfxcheck_tests ${test_sources})
target_include_directories(gfxcheck_tests PRIVATE .)
target_link_libraries(gfxcheck_tests PRIVATE gfxcheck_cli GTest::gmock_main)
target_compile_definitions(gfxcheck_tests PRIVATE GFXCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  GFXCHECK_PROGRAM="$<TARGET_FILE:gfxcheck>")
# Tests compile three times as fast without optimisation, and spend their time in the library anyway.
target_compile_options(gfxcheck_tests PRIVATE -O0)
gfxcheck_compile_by_folder(gfxcheck_tests <gmock/gmock.h> <nlohmann/json.hpp>)
add_dependencies(gfxcheck_tests gfxcheck)
gtest_discover_tests(gfxcheck_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS unit)

add_subdirectory(api)
add_subdirectory(packaging)
add_subdirectory(probe)

if(GFXCHECK_FUZZ)
  file(GLOB helper_sources CONFIGURE_DEPENDS helpers/*.cpp)
  add_executable(gfxcheck_fuzzer fuzz/fuzzer.cpp ${helper_sources})
  target_include_directories(gfxcheck_fuzzer PRIVATE .)
  target_link_libraries(gfxcheck_fuzzer PRIVATE gfxcheck_cli)
  target_compile_definitions(gfxcheck_fuzzer PRIVATE GFXCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(gfxcheck_fuzzer PRIVATE -O0)
  gfxcheck_compile_by_folder(gfxcheck_fuzzer)
  target_link_options(gfxcheck_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
