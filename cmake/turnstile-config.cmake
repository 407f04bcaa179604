# Only the library needs these, so a project that just calls turnstile_add_test can do without them.
if("library" IN_LIST turnstile_FIND_COMPONENTS)
  include(CMakeFindDependencyMacro)
  find_dependency(PkgConfig)
  pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
  pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx)
  pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
  find_dependency(Boost)
  find_dependency(fmt)
  find_dependency(Threads)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/turnstile-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TurnstileAddTest.cmake)

# Without the component, linking the library would fail on the name of one of its dependencies. CMake prints the name of
# a target that it lacks, so this name is the advice.
get_target_property(turnstile_has_library turnstile::turnstile TURNSTILE_HAS_LIBRARY)
if(turnstile_has_library OR "library" IN_LIST turnstile_FIND_COMPONENTS)
  set_target_properties(turnstile::turnstile PROPERTIES
    TURNSTILE_HAS_LIBRARY ON INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:turnstile::turnstile_api>")
else()
  set_target_properties(turnstile::turnstile PROPERTIES
    INTERFACE_LINK_LIBRARIES "turnstile::turnstile needs find_package(turnstile REQUIRED COMPONENTS library)")
endif()
unset(turnstile_has_library)
