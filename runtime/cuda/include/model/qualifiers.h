// CUDA's keywords and predefined macros.
#pragma once

#include <turnstile/primitives.h>

#define __CUDACC__ 1
#define CUDART_VERSION 12090
#define CUDART_CB
#define CUDARTAPI
#define CUDARTAPI_CDECL
#define __cudart_builtin__
#define __device_builtin__
#define __device_builtin_surface_type__
#define __device_builtin_texture_type__
#define __nv_pure__

// The host API's library is plain C++, and shares these headers.
#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#else
#define __host__
#define __device__
#endif
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__ __TS_IN_UNIFIED
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
// Clang is always told of sm_70, so its own attribute would drop the third bound.
#define __launch_bounds__(...) __attribute__((annotate("turnstile.bounds", __VA_ARGS__)))
#define __maxnreg__(count)

// A wrapper melts into its caller, so that a barrier or an atomic belongs to the line that uses it.
#define __TURNSTILE_WRAPPER inline __attribute__((always_inline))
#define __TURNSTILE_DEVICE __device__ __TURNSTILE_WRAPPER
#define __TURNSTILE_ANYWHERE __host__ __device__ __TURNSTILE_WRAPPER

// Begins a template, which is compiled only if used, and which yields to a program's own function of that signature.
#define __TURNSTILE_REPLACEABLE template <class = void>
