// Barriers, fences and atomics.
#include <type_traits>

#include "builtins.h"

namespace __cl {
namespace {

// As Clang's opencl-c-base.h numbers them.
enum Scope { workItem, workGroup, device, allDevices, subGroup };
enum Order { relaxed = 0, acquire = 2, release = 3, acquireRelease = 4, sequential = 5 };
constexpr uint imageFence = 4;
constexpr uint allFenceFlags = 7;

__TS_INLINE int scopeOf(int scope) {
  if ((scope == workItem) | (scope >= subGroup)) __ts_unsupported("the memory scope of a work-item or a sub-group");
  return pick<int>(scope == workGroup, __TS_SCOPE_BLOCK,
                   pick<int>(scope == device, __TS_SCOPE_DEVICE, __TS_SCOPE_SYSTEM));
}

__TS_INLINE int orderOf(int order) {
  const int acquires = pick<int>((order == acquire) | (order >= acquireRelease), __TS_ACQUIRE, 0);
  return pick<int>(order == sequential, __TS_SEQUENTIAL, acquires | pick<int>(order >= release, __TS_RELEASE, 0));
}

__TS_INLINE bool suitsALoad(int order) { return (order != release) & (order != acquireRelease); }

// Images lie in global memory. The front end adds that to constant flags, and judges what it hides.
__TS_INLINE uint spacesOf(uint flags) {
  if ((flags & (imageFence | __TS_FENCE_GLOBAL)) == imageFence)
    __ts_unsupported("a barrier for images but not for global memory, whose flags are not constant");
  return flags;
}

__TS_INLINE void fence(uint flags, int order, int scope) {
  if (order != relaxed) __ts_fence(scopeOf(scope), orderOf(order), flags);
}

}  // namespace

BUILTIN void barrier(uint flags) { __ts_barrier(__TS_SCOPE_BLOCK, spacesOf(flags)); }
BUILTIN void work_group_barrier(uint flags) { barrier(flags); }

BUILTIN void atomic_work_item_fence(uint flags, int order, int scope) {
  if (flags == 0) __ts_note(__TS_WARNING, "a fence without flags orders nothing");
  __ts_check(flags <= allFenceFlags, __TS_API_MISUSE,
             "the flags of a fence are %#x, which is no combination of the CLK_..._MEM_FENCE flags", flags);
  if ((flags == imageFence) & (scope == workItem)) return;  // a work-item always sees its own writes here
  fence(flags, order, scope);
}

BUILTIN void work_group_barrier(uint flags, int scope) {
  if (scope != workGroup) fence(flags, release, scope);
  __ts_barrier(__TS_SCOPE_BLOCK, spacesOf(flags), scope);
  if (scope != workGroup) fence(flags, acquire, scope);
}

BUILTIN void sub_group_barrier(uint flags) { __ts_warp_meet(spacesOf(flags)); }

BUILTIN void sub_group_barrier(uint flags, int scope) {
  if (scope != subGroup) fence(flags, release, scope);
  __ts_warp_meet(spacesOf(flags), scope);
  if (scope != subGroup) fence(flags, acquire, scope);
}

BUILTIN void mem_fence(uint flags) { atomic_work_item_fence(flags, acquireRelease, workGroup); }
BUILTIN void read_mem_fence(uint flags) { atomic_work_item_fence(flags, acquire, workGroup); }
BUILTIN void write_mem_fence(uint flags) { atomic_work_item_fence(flags, release, workGroup); }

// The front end drops "_explicit" from names, and supplies the default orders and scope.
template <class T>
struct Atomic {
  static constexpr bool isUnsigned = T(-1) > T(0);
  static constexpr int minimum = isUnsigned ? __TS_MIN_UNSIGNED : __TS_MIN;
  static constexpr int maximum = isUnsigned ? __TS_MAX_UNSIGNED : __TS_MAX;

#define UPDATE(oldName, name, operation)                                                \
  BUILTIN static T name(T* target, T value, int order, int scope) {                     \
    return __ts_atomic(operation, scopeOf(scope), orderOf(order), target, value, T(0)); \
  }                                                                                     \
  BUILTIN static T oldName(T* target, T value) { return name(target, value, relaxed, device); }
  UPDATE(atomic_add, atomic_fetch_add, __TS_ADD)
  UPDATE(atomic_sub, atomic_fetch_sub, __TS_SUBTRACT)
  UPDATE(atomic_and, atomic_fetch_and, __TS_AND)
  UPDATE(atomic_or, atomic_fetch_or, __TS_OR)
  UPDATE(atomic_xor, atomic_fetch_xor, __TS_XOR)
  UPDATE(atomic_min, atomic_fetch_min, minimum)
  UPDATE(atomic_max, atomic_fetch_max, maximum)
  UPDATE(atomic_xchg, atomic_exchange, __TS_EXCHANGE)
#undef UPDATE

  BUILTIN static T atomic_inc(T* target) { return atomic_add(target, 1); }
  BUILTIN static T atomic_dec(T* target) { return atomic_sub(target, 1); }

  BUILTIN static T atomic_cmpxchg(T* target, T expected, T value) {
    return __ts_atomic(__TS_COMPARE_EXCHANGE, __TS_SCOPE_DEVICE, __TS_RELAXED, target, value, expected);
  }

  BUILTIN static void atomic_init(T* target, T value) { *target = value; }

  BUILTIN static T atomic_load(T* target, int order, int scope) {
    __ts_check(suitsALoad(order), __TS_API_MISUSE, "an atomic load has memory_order_release or memory_order_acq_rel");
    return __ts_atomic(__TS_LOAD, scopeOf(scope), orderOf(order), target, T(0), T(0));
  }

  BUILTIN static void atomic_store(T* target, T value, int order, int scope) {
    __ts_check((order != acquire) & (order != acquireRelease), __TS_API_MISUSE,
               "an atomic store has memory_order_acquire or memory_order_acq_rel");
    __ts_atomic(__TS_STORE, scopeOf(scope), orderOf(order), target, value, T(0));
  }

  template <bool isWeak>
  __attribute__((always_inline)) static bool compareExchange(T* target, T* expected, T value, int onSuccess,
                                                             int onFailure, int scope) {
    using Bits = std::conditional_t<sizeof(T) == sizeof(uint), uint, ulong>;
    __ts_check(suitsALoad(onFailure), __TS_API_MISUSE,
               "a compare-and-exchange has memory_order_release or memory_order_acq_rel for its failure");
    __ts_check(onFailure <= onSuccess, __TS_API_MISUSE,
               "a compare-and-exchange has a stronger memory order for its failure than for its success");
    const T wanted = *expected;
    const int failure = pick<int>(onFailure == relaxed, __TS_RELAXED_ON_FAILURE, __TS_ACQUIRE_ON_FAILURE);
    const int order = orderOf(onSuccess) + pick<int>(onFailure == onSuccess, 0, failure);
    const T old = isWeak ? __ts_weak_atomic(__TS_COMPARE_EXCHANGE, scopeOf(scope), order, target, value, wanted)
                         : __ts_atomic(__TS_COMPARE_EXCHANGE, scopeOf(scope), order, target, value, wanted);
    const bool swapped = isWeak ? __ts_succeeded() : __builtin_bit_cast(Bits, old) == __builtin_bit_cast(Bits, wanted);
    if (!swapped) *expected = old;
    return swapped;
  }

  BUILTIN static bool atomic_compare_exchange_strong(T* target, T* expected, T value, int onSuccess, int onFailure,
                                                     int scope) {
    return compareExchange<false>(target, expected, value, onSuccess, onFailure, scope);
  }

  BUILTIN static bool atomic_compare_exchange_weak(T* target, T* expected, T value, int onSuccess, int onFailure,
                                                   int scope) {
    return compareExchange<true>(target, expected, value, onSuccess, onFailure, scope);
  }
};

template struct Atomic<int>;
template struct Atomic<uint>;
template struct Atomic<long>;
template struct Atomic<ulong>;
template struct Atomic<float>;
template struct Atomic<double>;

BUILTIN bool atomic_flag_test_and_set(int* flag, int order, int scope) {
  return Atomic<int>::atomic_exchange(flag, 1, order, scope) != 0;
}

BUILTIN void atomic_flag_clear(int* flag, int order, int scope) { Atomic<int>::atomic_store(flag, 0, order, scope); }

}  // namespace __cl
