# What `cmake --install` and CPack deliver. The component "library" is for programs that link gfxcheck; the default
# component is the command, and is all that the wheel holds.
include(CMakePackageConfigHelpers)
include(copyright.cmake)

install(TARGETS gfxcheck EXPORT gfxcheck-targets)
set_target_properties(gfxcheck PROPERTIES EXPORT_NAME program)

find_program(GFXCHECK_AWK awk REQUIRED)
add_custom_command(OUTPUT gfxcheck.1
                   COMMAND ${GFXCHECK_AWK} -v version=${PROJECT_VERSION} -f ${CMAKE_CURRENT_SOURCE_DIR}/man-page.awk
                           ${PROJECT_SOURCE_DIR}/docs/commands.md > gfxcheck.1
                   DEPENDS man-page.awk ${PROJECT_SOURCE_DIR}/docs/commands.md VERBATIM)
add_custom_target(gfxcheck_man_page ALL DEPENDS gfxcheck.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gfxcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME gfxcheck)
install(FILES completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _gfxcheck)

write_copyright(${CMAKE_CURRENT_BINARY_DIR}/copyright)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright gitlab-ci.yml DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gfxcheck)
write_basic_package_version_file(gfxcheck-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS gfxcheck_library EXPORT gfxcheck-targets COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/gfxcheck TYPE INCLUDE COMPONENT library)
install(EXPORT gfxcheck-targets NAMESPACE gfxcheck:: DESTINATION ${package_folder} COMPONENT library)
install(FILES gfxcheck-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/gfxcheck-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)

include(cpack.cmake)
