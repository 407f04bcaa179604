turnstile_test(prover SOURCES cross_check_test.cpp normal_form_test.cpp prover_test.cpp USES turnstile_prover)
