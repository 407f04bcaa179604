// Of the driver API, only tensor maps are modelled. Without a toolkit, nothing else is declared.
#pragma once

#if __has_include_next(<cuda.h>)
#include_next <cuda.h>
#else
#define CUDA_VERSION CUDART_VERSION
#define __cuda_cuda_h__
#include "model/host/driver_api.h"
#endif
