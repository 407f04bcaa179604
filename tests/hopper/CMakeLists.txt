# Tensor cores, asynchronous copies, barrier objects and clusters.
turnstile_expect_files(hopper programs)
include(matrix.cmake)
include(copies.cmake)
