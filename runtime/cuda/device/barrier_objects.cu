// PTX's mbarrier, which is the engine's counting barrier with its count inside.
#include <model/threads.h>

namespace {

constexpr unsigned maxArrivals = (1 << 20) - 1;

template <int arrival>
__TURNSTILE_DEVICE unsigned long arrive(unsigned long* object, unsigned count) {
  __ts_check(count - 1 < maxArrivals, __TS_API_MISUSE, "a thread cannot arrive %d times at a barrier", count);
  return __ts_arrive_as(arrival, __TS_SCOPE_BLOCK, object, 0, count);
}

}  // namespace

extern "C" __device__ void __ts_ptx_object_init(unsigned long* object, unsigned expected) {
  __ts_check(expected - 1 < maxArrivals, __TS_API_MISUSE, "a barrier cannot expect %d arrivals", expected);
  __ts_check(__isShared(object), __TS_INVALID_POINTER, "an mbarrier must be in shared memory");
  __ts_arrive_as(__TS_INITIALIZE_OBJECT, __TS_SCOPE_BLOCK, object, 0, expected);
}

extern "C" __device__ void __ts_ptx_object_invalidate(unsigned long* object) { __ts_forget(object, sizeof *object); }

extern "C" __device__ unsigned long __ts_ptx_object_arrive(unsigned long* object, unsigned count) {
  return arrive<__TS_ARRIVE_COUNTED>(object, count);
}

extern "C" __device__ unsigned long __ts_ptx_object_drop(unsigned long* object, unsigned count) {
  return arrive<__TS_ARRIVE_AND_DROP>(object, count);
}
