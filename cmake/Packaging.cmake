# What an installation has beside the programs, and the .deb that `cpack` makes of it.
install(FILES resources/gpulab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/icon.png RENAME gpulab.png DESTINATION ${CMAKE_INSTALL_DATADIR}/pixmaps)
install(FILES docs/gpulab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES resources/record_layers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/gpulab)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY resources/exercises resources/lessons DESTINATION ${CMAKE_INSTALL_DOCDIR}/resources
        PATTERN recorded EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING PATTERN "*.md" PATTERN "*.png")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gpulab developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Shows how much faster a GPU is, why, and where its numbers differ")
set(CPACK_PACKAGE_DESCRIPTION "A desktop lab that checks and times CPU and CUDA kernels.
It needs no NVIDIA library to start, and says which variants lack one.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so no tool finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-image-formats-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openssh-client)
include(CPack)
