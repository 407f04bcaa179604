# The manual, the completion, and the Debian package that `cpack` makes.
# The manual page is made from `verify --help` as it is installed, so that building `verify` is enough.
install(CODE "set(page \"\${CMAKE_INSTALL_PREFIX}/share/man/man1/verify.1\")
  execute_process(COMMAND \"${CMAKE_COMMAND}\" \"-Dverify=$<TARGET_FILE:verify>\" -Dversion=${PROJECT_VERSION}
    \"-Doutput=\$ENV{DESTDIR}\${page}\" -P \"${CMAKE_CURRENT_SOURCE_DIR}/ManualPage.cmake\" COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${page}\")")
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME verify)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/turnstile)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/turnstile
  PATTERN grade.py PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Turnstile maintainers")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian/Libraries.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The command verify explores every schedule of a CUDA, HIP, OpenCL, HC or CIVL-C
program without a GPU. It finds data races, barrier divergence, deadlocks, failed
assertions and bad memory accesses, and shows an execution that leads to each.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, cpp, libcu++-dev, libcub-dev, libthrust-dev, opencl-c-headers")
# For searches on several machines, for graphs, and for projects that link the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "openmpi-bin, graphviz, libboost-dev, libfmt-dev, libgmp-dev, libxxhash-dev, libz3-dev, pkgconf")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm triggers)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
