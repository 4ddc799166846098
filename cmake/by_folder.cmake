# Compiles each folder of a target as one unit, which takes a third of the time: most of it goes on the same library
# templates in every file. File-local names must therefore differ within a folder.
function(gfxcheck_compile_by_folder target)
  if(NOT GFXCHECK_UNITY)
    # Each file alone would spend most of its time on the same few library headers. None of the project's is among them.
    target_precompile_headers(${target} PRIVATE <algorithm> <functional> <map> <memory> <string> <vector>
                              <fmt/format.h> ${ARGN})
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(ABSOLUTE_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
