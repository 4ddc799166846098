# Libraries are found the usual way. With GFXCHECK_STATIC their static builds are taken, as for a release, so that the
# program starts quickly and runs on any distribution.
add_library(gfxcheck_dependencies INTERFACE)

include(${CMAKE_CURRENT_LIST_DIR}/llvm.cmake)

if(GFXCHECK_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED libarchive libsquashfs1 re2 nettle liblzma liblz4 libzstd zlib)
list(REMOVE_ITEM libraries_LIBRARIES pthread)
set(library_files)
# bzip2 has no pkg-config file on Debian.
foreach(library IN LISTS libraries_LIBRARIES ITEMS bz2)
  # Not cached, so that a build folder can change between shared and static.
  find_library(lib${library} NAMES ${library} HINTS ${libraries_LIBRARY_DIRS} ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES}
               REQUIRED NO_CACHE)
  list(APPEND library_files ${lib${library}})
endforeach()
set(CMAKE_FIND_LIBRARY_SUFFIXES .so .a)
target_include_directories(gfxcheck_dependencies SYSTEM INTERFACE ${libraries_INCLUDE_DIRS})
# As a group, since the parts of Abseil, which newer RE2 needs, call each other in no one order.
target_link_libraries(gfxcheck_dependencies INTERFACE -Wl,--start-group ${library_files} -Wl,--end-group)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
target_link_libraries(gfxcheck_dependencies INTERFACE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
                                                      $<IF:$<BOOL:${GFXCHECK_STATIC}>,fmt::fmt-header-only,fmt::fmt>)

# Its CMake package would link the compiled library, of which distributions have no static build.
find_path(GFXCHECK_INCLUDE_toml toml++/toml.h REQUIRED)
target_include_directories(gfxcheck_dependencies SYSTEM INTERFACE ${GFXCHECK_INCLUDE_toml})
