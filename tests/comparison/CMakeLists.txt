turnstile_test(comparison SOURCES comparison_test.cpp normal_form_test.cpp USES turnstile_cli)
target_compile_definitions(comparison_test PRIVATE
  VERIFY_PROGRAM="$<TARGET_FILE:verify>" EXAMPLE="${PROJECT_SOURCE_DIR}/docs/comparing/sum.cu"
  KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
add_dependencies(comparison_test verify)
