turnstile_test(counterexamples
  SOURCES page_memory_test.cpp page_order_test.cpp page_test.cpp playback_test.cpp trace_test.cpp wording_test.cpp
  USES sketches turnstile_cli)
target_compile_definitions(counterexamples_test
  PRIVATE VERIFY_PROGRAM="$<TARGET_FILE:verify>" TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
add_dependencies(counterexamples_test verify)
turnstile_expect_files(counterexamples programs)
