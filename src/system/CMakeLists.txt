turnstile_library(system SOURCES line_ends.cpp memory_use.cpp text_file.cpp)
