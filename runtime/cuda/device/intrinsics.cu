// The instructions of PTX that an intrinsic of CUDA stands for.
#include <model/threads.h>
#include <model/warps.h>

#define __TURNSTILE_REDUX(operation, type, Integer)                                                         \
  extern "C" __device__ Integer __ts_ptx_redux_sync_##operation##_##type(Integer value, unsigned members) { \
    return __reduce_##operation##_sync(members, value);                                                     \
  }
__TURNSTILE_REDUX(add, s32, int)
__TURNSTILE_REDUX(add, u32, unsigned)
__TURNSTILE_REDUX(min, s32, int)
__TURNSTILE_REDUX(min, u32, unsigned)
__TURNSTILE_REDUX(max, s32, int)
__TURNSTILE_REDUX(max, u32, unsigned)
__TURNSTILE_REDUX(and, b32, unsigned)
__TURNSTILE_REDUX(or, b32, unsigned)
__TURNSTILE_REDUX(xor, b32, unsigned)

extern "C" {

__device__ unsigned __ts_ptx_isspacep_shared(const void* pointer) { return __isShared(pointer); }
__device__ unsigned __ts_ptx_isspacep_global(const void* pointer) { return __isGlobal(pointer); }
__device__ unsigned __ts_ptx_isspacep_local(const void* pointer) { return __isLocal(pointer); }
__device__ unsigned __ts_ptx_isspacep_const(const void* pointer) { return __isConstant(pointer); }
}
