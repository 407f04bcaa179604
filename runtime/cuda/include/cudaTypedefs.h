// The types of the driver's functions, for programs that look them up.
#pragma once

#include <cuda.h>

#if __has_include_next(<cudaTypedefs.h>)
#include_next <cudaTypedefs.h>
#else
typedef __typeof__(&cuGetErrorName) PFN_cuGetErrorName, PFN_cuGetErrorName_v6000;
typedef __typeof__(&cuGetErrorString) PFN_cuGetErrorString, PFN_cuGetErrorString_v6000;
typedef __typeof__(&cuGetProcAddress) PFN_cuGetProcAddress, PFN_cuGetProcAddress_v12000;
typedef __typeof__(&cuTensorMapEncodeTiled) PFN_cuTensorMapEncodeTiled, PFN_cuTensorMapEncodeTiled_v12000;
typedef __typeof__(&cuTensorMapEncodeIm2col) PFN_cuTensorMapEncodeIm2col, PFN_cuTensorMapEncodeIm2col_v12000;
typedef __typeof__(&cuTensorMapReplaceAddress) PFN_cuTensorMapReplaceAddress, PFN_cuTensorMapReplaceAddress_v12000;
#endif
