# Gives gfxcheck::gfxcheck (the library), gfxcheck::program (the command) and gfxcheck_add_test.
include(${CMAKE_CURRENT_LIST_DIR}/gfxcheck-targets.cmake)

# gfxcheck_add_test(TARGET target [NAME name] [GPUS gpu...] [ROCM release...] [OPTIONS option...])
#
# Adds a CTest test, gfxcheck.<target> unless named, that passes if the target's GPU code loads.
function(gfxcheck_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;NAME" "GPUS;ROCM;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gfxcheck_add_test: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  # GPUS ${UNSET} must not turn into a test of whatever GPU the machine has.
  list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES OPTIONS)
  if(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "gfxcheck_add_test: nothing follows ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "gfxcheck_add_test: TARGET must name a target, not \"${arg_TARGET}\"")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME gfxcheck.${arg_TARGET})
  endif()

  list(TRANSFORM arg_GPUS PREPEND --gpu=)
  list(TRANSFORM arg_ROCM PREPEND --rocm=)
  # The working folder is where the search for a gfxcheck.toml starts.
  add_test(NAME ${arg_NAME}
           COMMAND gfxcheck::program check $<TARGET_FILE:${arg_TARGET}> ${arg_GPUS} ${arg_ROCM} ${arg_OPTIONS}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # With CI set, a run that has no GPU to judge for doesn't pass.
  set_tests_properties(${arg_NAME} PROPERTIES ENVIRONMENT CI=1 LABELS gfxcheck)
endfunction()
