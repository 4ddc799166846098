# llvm-config rather than LLVM's CMake package, which insists on libraries that we never link (Z3, libedit, curl).
set(oldest_llvm 18)
file(GLOB llvm_headers /usr/lib/llvm-*/include/llvm/Object/ELF.h)
list(SORT llvm_headers COMPARE NATURAL ORDER DESCENDING)
list(TRANSFORM llvm_headers REPLACE "include/llvm/Object/ELF.h$" "bin" OUTPUT_VARIABLE llvm_folders)
find_program(GFXCHECK_LLVM_CONFIG NAMES llvm-config HINTS ${llvm_folders} REQUIRED)
foreach(question version includedir libdir)
  execute_process(COMMAND ${GFXCHECK_LLVM_CONFIG} --${question} OUTPUT_VARIABLE llvm_${question}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS oldest_llvm)
  message(FATAL_ERROR "${GFXCHECK_LLVM_CONFIG} is of LLVM ${llvm_version}, and gfxcheck needs ${oldest_llvm} or later. "
                      "Name another with -DGFXCHECK_LLVM_CONFIG=PATH")
endif()
target_include_directories(gfxcheck_dependencies SYSTEM INTERFACE ${llvm_includedir})

# The static parts wherever there are any: loading the whole shared LLVM takes longer than most checks.
if(EXISTS ${llvm_libdir}/libLLVMObject.a)
  foreach(component Object BinaryFormat TargetParser Support Demangle)
    target_link_libraries(gfxcheck_dependencies INTERFACE ${llvm_libdir}/libLLVM${component}.a)
  endforeach()
  # LLVM 18 asks terminfo whether a terminal has colours.
  find_library(GFXCHECK_LIB_TINFO NAMES tinfo)
  if(llvm_version VERSION_LESS 19 AND GFXCHECK_LIB_TINFO)
    target_link_libraries(gfxcheck_dependencies INTERFACE tinfo)
  endif()
elseif(GFXCHECK_STATIC)
  message(FATAL_ERROR "GFXCHECK_STATIC needs LLVM's static libraries, and ${llvm_libdir} has none")
else()
  find_library(GFXCHECK_LIB_LLVM NAMES LLVM HINTS ${llvm_libdir} REQUIRED)
  target_link_libraries(gfxcheck_dependencies INTERFACE ${GFXCHECK_LIB_LLVM})
endif()
