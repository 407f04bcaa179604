turnstile_test(llvm SOURCES flattening_test.cpp source_test.cpp USES turnstile_cuda_command)
target_compile_definitions(llvm_test PRIVATE
  VERIFY_PROGRAM="$<TARGET_FILE:verify>"
  RUNTIME_FOLDER="${PROJECT_SOURCE_DIR}/runtime"
  PRECOMPILED_FOLDER="${PROJECT_BINARY_DIR}/share/turnstile/precompiled")
add_dependencies(llvm_test verify)
turnstile_expect_files(llvm programs)
