# libgfxcheck exports one function. In a release it also holds all that it needs, so that its LLVM, zstd, zlib and C++
# runtime never meet those that HIP or the application loads.
add_library(gfxcheck_library SHARED api.cpp standard_streams.c)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(gfxcheck_library PROPERTIES OUTPUT_NAME gfxcheck EXPORT_NAME gfxcheck SOVERSION 1
                                                  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
target_include_directories(gfxcheck_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(gfxcheck_library INTERFACE cxx_std_17)
target_link_libraries(gfxcheck_library PRIVATE gfxcheck_core)
target_link_options(gfxcheck_library PRIVATE LINKER:--version-script=${exports}
                    LINKER:--wrap=stdin,--wrap=stdout,--wrap=stderr)
if(GFXCHECK_STATIC)
  target_link_options(gfxcheck_library PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined)
endif()
