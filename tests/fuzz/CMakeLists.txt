# `run` builds the fuzzers. This only keeps their sources compiling.
add_library(fuzz_targets OBJECT civl.cpp entry.cpp options.cpp ptx.cpp ptx_file.cpp sim.cpp trace.cpp)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_targets PRIVATE turnstile_cli)
target_compile_options(fuzz_targets PRIVATE -O0)
turnstile_warnings(fuzz_targets)
