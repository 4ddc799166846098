# Folders are globbed, so that a new format or rule is one new file.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|api)/[^/]*$")

add_library(gfxcheck_core STATIC ${core_sources})
target_include_directories(gfxcheck_core PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gfxcheck_core PUBLIC gfxcheck_dependencies)
gfxcheck_compile_by_folder(gfxcheck_core)
set_source_files_properties(support/version.cpp PROPERTIES COMPILE_DEFINITIONS GFXCHECK_VERSION="${PROJECT_VERSION}")
if(GFXCHECK_SANITIZE)
  target_compile_options(gfxcheck_core PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(gfxcheck_core PUBLIC -fsanitize=address,undefined)
  target_compile_definitions(gfxcheck_core PUBLIC _GLIBCXX_ASSERTIONS)
endif()
if(GFXCHECK_FUZZ)
  target_compile_options(gfxcheck_core PUBLIC -fsanitize=fuzzer-no-link)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(gfxcheck_cli STATIC ${cli_sources})
target_link_libraries(gfxcheck_cli PUBLIC gfxcheck_core)
gfxcheck_compile_by_folder(gfxcheck_cli)

add_executable(gfxcheck cli/main.cpp)
target_link_libraries(gfxcheck PRIVATE gfxcheck_cli)
if(GFXCHECK_STATIC)
  # The C library too, so that the program runs where that is older.
  target_link_options(gfxcheck PRIVATE -static-pie LINKER:--wrap=iconv_open)
  target_sources(gfxcheck PRIVATE cli/no_iconv.c)
  # These would load the builder's glibc at run time. Only parts of LLVM that we don't use call them: if that changes,
  # the link fails.
  target_link_options(gfxcheck PRIVATE LINKER:--wrap=getpwnam_r,--wrap=getpwuid_r)
endif()

add_subdirectory(api)
add_subdirectory(probe)
