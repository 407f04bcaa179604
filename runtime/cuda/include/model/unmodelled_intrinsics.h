// Functions of device code that are declared and nowhere defined: a kernel that reaches one is `unknown`.
#pragma once

#include "library.h"
#include "vectors.h"

// Performance counters

__device__ unsigned __pm0();
__device__ unsigned __pm1();
__device__ unsigned __pm2();
__device__ unsigned __pm3();

// Memory

__device__ unsigned __isGridConstant(const void* pointer);
__device__ size_t __cvta_generic_to_constant(const void* pointer);
__device__ size_t __cvta_generic_to_grid_constant(const void* pointer);
__device__ size_t __cvta_generic_to_local(const void* pointer);
__device__ void* __cvta_constant_to_generic(size_t address);
__device__ void* __cvta_grid_constant_to_generic(size_t address);
__device__ void* __cvta_local_to_generic(size_t address);
__device__ void* __nv_aligned_device_malloc(size_t bytes, size_t alignment);
