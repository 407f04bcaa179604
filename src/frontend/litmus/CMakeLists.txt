turnstile_library(litmus SOURCES parser.cpp read.cpp USES turnstile_ptx)
