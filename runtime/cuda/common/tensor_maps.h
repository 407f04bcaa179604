// Tensor maps, for the host that encodes them and the kernels that use them.
#pragma once

#include <turnstile/primitives.h>

#include "tensor_map_layout.h"

namespace __cudart {

inline __attribute__((always_inline)) bool mayEncodeTensorMaps() {
  return __ts_program_calls("cuTensorMapEncodeTiled") || __ts_program_calls("cuGetProcAddress_v2") ||
         __ts_program_calls("cudaGetDriverEntryPoint") || __ts_program_calls("cudaGetDriverEntryPointByVersion");
}

// Their space tells a tensor map in a parameter from one in managed memory.
inline void sealArguments(void* arguments) {
  mayEncodeTensorMaps() ? __ts_protect(arguments, __TS_SEALED, __TS_CONSTANT)
                        : __ts_protect(arguments, __TS_SEALED, __TS_PRIVATE);
}

// For a map in global memory that the calling thread is about to use.
void requireAcquired(const TensorMap* place, const TensorMap& map);

}  // namespace __cudart
