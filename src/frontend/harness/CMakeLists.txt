turnstile_llvm_library(harness
  SOURCES
    address_order.cpp
    annotations.cpp
    argument_values.cpp
    clusters.cpp
    contracts.cpp
    enumerations.cpp
    expression_source.cpp
    expressions.cpp
    host_function.cpp
    kernel_arguments.cpp
    kernel_comparison.cpp
    launch_sizes.cpp
    lone_kernels.cpp
    lone_launch.cpp
    output_check.cpp
    parameter_matching.cpp
    tensor_arguments.cpp
  USES turnstile_llvm)
set_source_files_properties(tensor_arguments.cpp PROPERTIES COMPILE_OPTIONS "-isystem${PROJECT_SOURCE_DIR}/runtime")
