turnstile_llvm_library(ptx_module
  SOURCES
    addresses.cpp
    block_order.cpp
    calls.cpp
    contractions.cpp
    function_lowering.cpp
    holdings.cpp
    interface_module.cpp
    linkage.cpp
    reach.cpp
    read.cpp
    scalar_parameters.cpp
    signatures.cpp
    source_lines.cpp
    source_names.cpp
    uses.cpp
  USES turnstile_cuda)
