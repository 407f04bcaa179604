// What a thread knows about itself, block barriers, fences and cache hints.
#pragma once

#include "library.h"
#include "vectors.h"

namespace __cudart {

// Properties, so that reading `threadIdx.x` touches no memory.
template <int first>
struct Coordinates {
  __declspec(property(get = readX)) unsigned x;
  __declspec(property(get = readY)) unsigned y;
  __declspec(property(get = readZ)) unsigned z;

  static __TURNSTILE_DEVICE unsigned readX() { return __ts_locate(first); }
  static __TURNSTILE_DEVICE unsigned readY() { return __ts_locate(first + 1); }
  static __TURNSTILE_DEVICE unsigned readZ() { return __ts_locate(first + 2); }
  __TURNSTILE_DEVICE operator uint3() const { return {readX(), readY(), readZ()}; }
  __TURNSTILE_DEVICE operator dim3() const { return {readX(), readY(), readZ()}; }
};

template <class Value>
struct Exactly {
  using Type = Value;
};

}  // namespace __cudart

static constexpr __cudart::Coordinates<__TS_THREAD_X> threadIdx{};
static constexpr __cudart::Coordinates<__TS_BLOCK_X> blockIdx{};
static constexpr __cudart::Coordinates<__TS_BLOCK_SIZE_X> blockDim{};
static constexpr __cudart::Coordinates<__TS_GRID_SIZE_X> gridDim{};

namespace __cudart {

__TURNSTILE_DEVICE unsigned rankInBlock() { return __ts_locate(__TS_RANK); }
__TURNSTILE_DEVICE unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }

}  // namespace __cudart

// __syncthreads itself is built into Clang.
__TURNSTILE_DEVICE int __syncthreads_count(int vote) {
  return __ts_barrier_count(__TS_SCOPE_BLOCK, __TS_FENCE_ALL, vote);
}
__TURNSTILE_DEVICE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
__TURNSTILE_DEVICE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }

extern "C" __device__ void __ts_ptx_barrier_sync(unsigned id, unsigned count, unsigned site);
__TURNSTILE_DEVICE void __barrier_sync(unsigned id) { __ts_ptx_barrier_sync(id, 0, 0); }
__TURNSTILE_DEVICE void __barrier_sync_count(unsigned id, unsigned count) { __ts_ptx_barrier_sync(id, count, 0); }

__TURNSTILE_DEVICE void __threadfence_block() { __ts_fence(__TS_SCOPE_BLOCK, __TS_SEQUENTIAL, __TS_FENCE_ALL); }
__TURNSTILE_DEVICE void __threadfence() { __ts_fence(__TS_SCOPE_DEVICE, __TS_SEQUENTIAL, __TS_FENCE_ALL); }
__TURNSTILE_DEVICE void __threadfence_system() { __ts_fence(__TS_SCOPE_SYSTEM, __TS_SEQUENTIAL, __TS_FENCE_ALL); }

__TURNSTILE_DEVICE void cudaGridDependencySynchronize() { asm volatile("griddepcontrol.wait;"); }
__TURNSTILE_DEVICE void cudaTriggerProgrammaticLaunchCompletion() { asm volatile("griddepcontrol.launch_dependents;"); }

// Every schedule is tried, so a delay changes nothing.
__TURNSTILE_DEVICE void __nanosleep(unsigned /*nanoseconds*/) {}

__TURNSTILE_DEVICE void __prof_trigger(int /*counter*/) {}

extern "C" __device__ long long __ts_ptx_clock();
extern "C" __device__ long long __ts_ptx_clock64();
__TURNSTILE_DEVICE long long clock64() { return __ts_ptx_clock64(); }

__TURNSTILE_DEVICE __attribute__((noreturn)) void __trap() {
  __ts_check(false, __TS_ASSERTION, "the kernel calls __trap()");
  __ts_exit();
}

// Another block's memory does not count. Programs that cannot point there are spared the question.
__TURNSTILE_DEVICE unsigned __isShared(const void* pointer) {
  if (__ts_inspect(__TS_SPACE, pointer) != __TS_SHARED) return 0;
  return !__ts_program_calls("__cluster_map_shared_rank") ||
         __ts_map_shared(__TS_TO_RANK, size_t(pointer), 0) == __ts_locate(__TS_CLUSTER_RANK);
}
__TURNSTILE_DEVICE unsigned __isConstant(const void* pointer) {
  return __ts_inspect(__TS_SPACE, pointer) == __TS_CONSTANT;
}
__TURNSTILE_DEVICE unsigned __isLocal(const void* pointer) { return __ts_inspect(__TS_SPACE, pointer) == __TS_PRIVATE; }
__TURNSTILE_DEVICE unsigned __isGlobal(const void* pointer) {
  return __ts_inspect(__TS_SPACE, pointer) == __TS_DEVICE || __ts_inspect(__TS_SPACE, pointer) == __TS_UNIFIED;
}

__TURNSTILE_DEVICE size_t __cvta_generic_to_shared(const void* pointer) {
  return __ts_map_shared(__TS_TO_ADDRESS, size_t(pointer), 0);
}
__TURNSTILE_DEVICE void* __cvta_shared_to_generic(size_t address) {
  return (void*)__ts_map_shared(__TS_TO_POINTER, address, 0);
}
__TURNSTILE_DEVICE size_t __cvta_generic_to_global(const void* pointer) { return size_t(pointer); }
__TURNSTILE_DEVICE void* __cvta_global_to_generic(size_t address) { return (void*)address; }

// A property only tells the cache what to keep.
__TURNSTILE_DEVICE void* __nv_associate_access_property(const void* pointer, unsigned long long /*property*/) {
  return const_cast<void*>(pointer);
}

extern "C" __device__ void __ts_ptx_copy(void* to, const void* from, size_t bytes, size_t sourceBytes);
#define __TURNSTILE_COPY(bytes)                                                                                       \
  __TURNSTILE_DEVICE void __nv_memcpy_async_shared_global_##bytes(void* to, const void* from, unsigned sourceBytes) { \
    __ts_ptx_copy(to, from, bytes, sourceBytes);                                                                      \
  }
__TURNSTILE_COPY(4)
__TURNSTILE_COPY(8)
__TURNSTILE_COPY(16)
#undef __TURNSTILE_COPY

namespace __cudart {

template <class Value>
__TURNSTILE_DEVICE Value* inGlobalMemory(Value* pointer) {
  static_assert(__TS_PRIVATE == 0 && __TS_SHARED == 4, "one test excludes both");
  __ts_check((__ts_inspect(__TS_SPACE, pointer) & 3) != 0, __TS_INVALID_POINTER,
             "an access with a cache hint needs global memory, but is given shared or local memory");
  return pointer;
}

}  // namespace __cudart

__device__ void __brkpt();  // not modelled

template <class Value>
__TURNSTILE_DEVICE Value __ldg(const Value* from) {
  __ts_promise_read_only(__cudart::inGlobalMemory(from), sizeof(Value));
  return *from;
}

// A cache hint gives no ordering: these are plain accesses.
#define __TURNSTILE_LOAD(name)                       \
  template <class Value>                             \
  __TURNSTILE_DEVICE Value name(const Value* from) { \
    return *__cudart::inGlobalMemory(from);          \
  }
#define __TURNSTILE_STORE(name)                                                            \
  template <class Value>                                                                   \
  __TURNSTILE_DEVICE void name(Value* to, typename __cudart::Exactly<Value>::Type value) { \
    *__cudart::inGlobalMemory(to) = value;                                                 \
  }
__TURNSTILE_LOAD(__ldca)
__TURNSTILE_LOAD(__ldcg)
__TURNSTILE_LOAD(__ldcs)
__TURNSTILE_LOAD(__ldlu)
__TURNSTILE_LOAD(__ldcv)
__TURNSTILE_STORE(__stwb)
__TURNSTILE_STORE(__stcg)
__TURNSTILE_STORE(__stcs)
__TURNSTILE_STORE(__stwt)
#undef __TURNSTILE_LOAD
#undef __TURNSTILE_STORE
