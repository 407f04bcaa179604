turnstile_expect_files(lanes programs)

turnstile_test(lanes SOURCES kernel_generator.cpp lanes_test.cpp USES turnstile_explorer)
