# Files of PTX, and CUDA kernels that also go through nvcc.
turnstile_expect_files(ptx programs)
turnstile_expect_files(ptx kernels)

turnstile_test(ptx SOURCES files_test.cpp USES turnstile_cli)
target_compile_definitions(ptx_test PRIVATE VERIFY_PROGRAM="$<TARGET_FILE:verify>")
add_dependencies(ptx_test verify)

find_program(TURNSTILE_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin
  DOC "With it, the tests check our CUDA kernels as PTX too")
add_test(NAME ptx/round_trip COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/round_trip.py $<TARGET_FILE:verify> ${TURNSTILE_NVCC}
  ${CMAKE_CURRENT_SOURCE_DIR}/round_trip.txt)
set_tests_properties(ptx/round_trip PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
