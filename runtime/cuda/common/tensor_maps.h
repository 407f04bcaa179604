// Tensor maps, for the host that encodes them and the kernels that use them.
#pragma once

#include <turnstile/primitives.h>

#include "tensor_map_layout.h"

namespace __cudart {

inline __attribute__((always_inline)) bool mayEncodeTensorMaps() {
  return __ts_program_calls("cuTensorMapEncodeTiled") || __ts_program_calls("cuGetProcAddress_v2") ||
         __ts_program_calls("cudaGetDriverEntryPoint") || __ts_program_calls("cudaGetDriverEntryPointByVersion");
}

// For a map in global memory that the calling thread is about to use.
void requireAcquired(const TensorMap* place, const TensorMap& map);

}  // namespace __cudart
