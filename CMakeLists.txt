cmake_minimum_required(VERSION 3.22)
project(gfxcheck VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Tells whether the AMD GPU code in a file will load on a GPU under a ROCm release")

option(GFXCHECK_TESTS "Build the tests" OFF)
option(GFXCHECK_WERROR "Treat compiler warnings as errors" OFF)
option(GFXCHECK_STATIC "Link every library statically, as a release does" OFF)
option(GFXCHECK_UNITY "Compile each folder as one unit: quicker from nothing, slower after a small change" ON)
option(GFXCHECK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GFXCHECK_FUZZ "Build the fuzzer too (Clang, with the tests and the sanitizers)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(GNUInstallDirs)

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections
                    $<$<BOOL:${GFXCHECK_WERROR}>:-Werror>)
# libstdc++ 12's own stable_sort calls a function that it marks as deprecated.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # False alarms inside std::string and std::vector, which come and go with what is inlined.
  add_compile_options(-Wno-stringop-overflow -Wno-array-bounds -Wno-restrict)
endif()
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

include(cmake/dependencies.cmake)
include(cmake/by_folder.cmake)
add_subdirectory(src)
add_subdirectory(packaging)
if(GFXCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
