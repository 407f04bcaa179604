// `cp.async`, and the copies of the C++ interfaces that behave as it does.
#include <model/async_copies.h>

namespace {

template <int queue>
__TURNSTILE_DEVICE void copy(void* to, const void* from, size_t bytes, size_t sourceBytes, const void* barrier) {
  __ts_check(sourceBytes <= bytes, __TS_API_MISUSE, "an asynchronous copy of %d bytes reads %d", bytes, sourceBytes);
  __ts_issue(queue, barrier);
  __builtin_memmove(to, from, sourceBytes);
  if (sourceBytes != bytes) __builtin_memset(static_cast<char*>(to) + sourceBytes, 0, bytes - sourceBytes);
  if (queue == __TS_STORES) __ts_arrive_as(__TS_INCLUDE_COPIES, __TS_SCOPE_SYSTEM, barrier, 0, 0);
  __ts_issue(__TS_SYNCHRONOUS, nullptr);
}

__TURNSTILE_DEVICE void checkSource(const void* from, size_t bytes) {
  __ts_check(!__isShared(from) && !__isLocal(from), __TS_INVALID_POINTER,
             "this asynchronous copy must come from global memory");
  __ts_check((size_t(from) & (bytes - 1)) == 0, __TS_INVALID_POINTER,
             "an asynchronous copy of %d bytes is not aligned to its size", bytes);
}

// Where data decides how much is read, as a mask from a sequence's length does. The write is the same in every case, so
// the cases can be merged.
__device__ __attribute__((noinline)) void copyPart(void* to, const char* from, size_t bytes, size_t sourceBytes) {
  __ts_check(sourceBytes <= bytes, __TS_API_MISUSE, "an asynchronous copy of %d bytes reads %d", bytes, sourceBytes);
  if (sourceBytes != 0) checkSource(from, bytes);
  char staged[16] = {};
  __ts_issue(__TS_COPIES, nullptr);
  for (size_t at = 0; at < bytes; ++at) {
    if (at < sourceBytes) staged[at] = from[at];
  }
  __builtin_memcpy(to, staged, bytes);
  __ts_issue(__TS_SYNCHRONOUS, nullptr);
}

}  // namespace

extern "C" __device__ void __cudaBeginCopy(void* to, const void* from, size_t bytes, size_t sourceBytes,
                                           const void* barrier) {
  if (__isLocal(to) || __isLocal(from)) __ts_unsupported("an asynchronous copy of a thread's local memory");
  barrier == nullptr ? copy<__TS_COPIES>(to, from, bytes, sourceBytes, nullptr)
                     : copy<__TS_STORES>(to, from, bytes, sourceBytes, barrier);
}

extern "C" __device__ void __ts_ptx_copy(void* to, const void* from, size_t bytes, size_t sourceBytes) {
  __ts_check(bytes == 4 || bytes == 8 || bytes == 16, __TS_API_MISUSE,
             "this asynchronous copy takes 4, 8 or 16 bytes, but is given %d", bytes);
  __ts_check(__isShared(to), __TS_INVALID_POINTER, "this asynchronous copy must go to shared memory");
  __ts_check((__ts_inspect(__TS_ALIGNMENT, to) & long(bytes - 1)) == 0, __TS_INVALID_POINTER,
             "an asynchronous copy of %d bytes is not aligned to its size", bytes);
  if (!__ts_inspect(__TS_CONCRETE, reinterpret_cast<void*>(sourceBytes)))
    return copyPart(to, static_cast<const char*>(from), bytes, sourceBytes);
  if (sourceBytes != 0) checkSource(from, bytes);
  copy<__TS_COPIES>(to, from, bytes, sourceBytes, nullptr);
}
