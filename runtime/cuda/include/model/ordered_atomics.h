// Atomics with a memory order and a scope: nvcc's __nv_atomic_*, and what they share with the builtins of HIP.
#pragma once

#include "threads.h"

namespace __cudart {

// From the numbers of __ATOMIC_RELAXED and its like to the engine's. A load or a store keeps only what is `possible`.
__TURNSTILE_ANYWHERE constexpr int orderOf(int order, int possible = __TS_ACQUIRE_RELEASE) {
  const bool acquires = (order != __ATOMIC_RELAXED) & (order != __ATOMIC_RELEASE);
  const int weak = (acquires * __TS_ACQUIRE + (order >= __ATOMIC_RELEASE) * __TS_RELEASE) & possible;
  return weak + (order == __ATOMIC_SEQ_CST) * (__TS_SEQUENTIAL - weak);
}

template <class Value>
using BitsOf = std::conditional_t<
    sizeof(Value) == 1, uint8_t,
    std::conditional_t<sizeof(Value) == 2, uint16_t, std::conditional_t<sizeof(Value) == 4, uint32_t, uint64_t>>>;

// In these functions `scope` is the engine's, and an order is the program's.

template <int operation, class Value>
__TURNSTILE_DEVICE Value update(const volatile Value* target, typename Exactly<Value>::Type operand, int order,
                                int scope) {
  if constexpr (sizeof(Value) > 8) {
    __ts_unsupported("an atomic of more than 8 bytes");
  } else if constexpr (!__is_arithmetic(Value) || __is_same(Value, bool)) {
    using Bits = BitsOf<Value>;
    return __builtin_bit_cast(
        Value, update<operation>((const volatile Bits*)target, __builtin_bit_cast(Bits, operand), order, scope));
  } else {
    constexpr int variant = !__is_unsigned(Value)   ? operation
                            : operation == __TS_MIN ? int(__TS_MIN_UNSIGNED)
                            : operation == __TS_MAX ? int(__TS_MAX_UNSIGNED)
                                                    : operation;
    constexpr int possible = operation == __TS_LOAD    ? __TS_ACQUIRE
                             : operation == __TS_STORE ? __TS_RELEASE
                                                       : __TS_ACQUIRE_RELEASE;
    return __ts_atomic(variant, scope, orderOf(order, possible), target, operand, operand);
  }
}

template <class Value>
__TURNSTILE_DEVICE Value load(const volatile Value* target, int order, int scope) {
  return update<__TS_LOAD>(target, Value(), order, scope);
}

// Compares bits, so that a NaN equals itself.
template <bool isWeak, class Value>
__TURNSTILE_DEVICE bool compareAndSwap(volatile Value* target, Value* expected, typename Exactly<Value>::Type value,
                                       int onSuccess, int onFailure, int scope) {
  if constexpr (sizeof(Value) > 8) {
    __ts_unsupported("an atomic of more than 8 bytes");
  } else {
    using Bits = BitsOf<Value>;
    const int failure =
        orderOf(onFailure, __TS_ACQUIRE) != __TS_RELAXED ? __TS_ACQUIRE_ON_FAILURE : __TS_RELAXED_ON_FAILURE;
    const int order = orderOf(onSuccess) + failure;
    const Bits wanted = __builtin_bit_cast(Bits, *expected);
    const Bits bits = __builtin_bit_cast(Bits, value);
    const Bits old = isWeak ? __ts_weak_atomic(__TS_COMPARE_EXCHANGE, scope, order, target, bits, wanted)
                            : __ts_atomic(__TS_COMPARE_EXCHANGE, scope, order, target, bits, wanted);
    const bool swapped = isWeak ? __ts_succeeded() : old == wanted;
    if (!swapped) *expected = __builtin_bit_cast(Value, old);
    return swapped;
  }
}

__TURNSTILE_DEVICE void fence(int order, int scope, unsigned spaces = __TS_FENCE_ALL) {
  if (order != __ATOMIC_RELAXED) __ts_fence(scope, orderOf(order), spaces);
}

}  // namespace __cudart

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace __cudart {

__TURNSTILE_DEVICE int scopeOf(int scope) {
  if (scope == __NV_THREAD_SCOPE_THREAD) __ts_unsupported("an atomic whose scope is a thread");
  return scope - __NV_THREAD_SCOPE_BLOCK + __TS_SCOPE_BLOCK;
}
static_assert(__TS_SCOPE_SYSTEM - __TS_SCOPE_BLOCK == __NV_THREAD_SCOPE_SYSTEM - __NV_THREAD_SCOPE_BLOCK);

}  // namespace __cudart

// The parameter that ends each of these functions.
#define __TURNSTILE_SCOPE int scope = __NV_THREAD_SCOPE_SYSTEM

#define __TURNSTILE_UPDATE(name, Result, operation)                                                                   \
  template <class Value, class Operand>                                                                               \
  __TURNSTILE_DEVICE Result __nv_atomic_##name(volatile Value* target, Operand value, int order, __TURNSTILE_SCOPE) { \
    return Result(__cudart::update<operation>(target, value, order, __cudart::scopeOf(scope)));                       \
  }
#define __TURNSTILE_UPDATES(name, operation)         \
  __TURNSTILE_UPDATE(fetch_##name, Value, operation) \
  __TURNSTILE_UPDATE(name, void, operation)
__TURNSTILE_UPDATES(add, __TS_ADD)
__TURNSTILE_UPDATES(sub, __TS_SUBTRACT)
__TURNSTILE_UPDATES(and, __TS_AND)
__TURNSTILE_UPDATES(or, __TS_OR)
__TURNSTILE_UPDATES(xor, __TS_XOR)
__TURNSTILE_UPDATES(min, __TS_MIN)
__TURNSTILE_UPDATES(max, __TS_MAX)
__TURNSTILE_UPDATE(exchange_n, Value, __TS_EXCHANGE)
__TURNSTILE_UPDATE(store_n, void, __TS_STORE)
#undef __TURNSTILE_UPDATES
#undef __TURNSTILE_UPDATE

template <class Value>
__TURNSTILE_DEVICE Value __nv_atomic_load_n(const volatile Value* target, int order, __TURNSTILE_SCOPE) {
  return __cudart::load(target, order, __cudart::scopeOf(scope));
}
// nvcc ignores `weak`, and takes the stronger of the two orders whatever the outcome.
template <class Value, class Operand>
__TURNSTILE_DEVICE bool __nv_atomic_compare_exchange_n(volatile Value* target, Value* expected, Operand value,
                                                       bool /*weak*/, int onSuccess, int onFailure, __TURNSTILE_SCOPE) {
  const int order = __builtin_elementwise_max(onSuccess, onFailure);
  return __cudart::compareAndSwap<false>(target, expected, value, order, order, __cudart::scopeOf(scope));
}

template <class Value>
__TURNSTILE_DEVICE void __nv_atomic_load(const volatile Value* target, Value* result, int order, __TURNSTILE_SCOPE) {
  *result = __nv_atomic_load_n(target, order, scope);
}
template <class Value>
__TURNSTILE_DEVICE void __nv_atomic_store(volatile Value* target, const Value* value, int order, __TURNSTILE_SCOPE) {
  __nv_atomic_store_n(target, *value, order, scope);
}
template <class Value>
__TURNSTILE_DEVICE void __nv_atomic_exchange(volatile Value* target, const Value* value, Value* old, int order,
                                             __TURNSTILE_SCOPE) {
  *old = __nv_atomic_exchange_n(target, *value, order, scope);
}
template <class Value>
__TURNSTILE_DEVICE bool __nv_atomic_compare_exchange(volatile Value* target, Value* expected, const Value* value,
                                                     bool weak, int onSuccess, int onFailure, __TURNSTILE_SCOPE) {
  return __nv_atomic_compare_exchange_n(target, expected, *value, weak, onSuccess, onFailure, scope);
}

__TURNSTILE_DEVICE void __nv_atomic_thread_fence(int order, __TURNSTILE_SCOPE) {
  if (scope != __NV_THREAD_SCOPE_THREAD) __cudart::fence(order, __cudart::scopeOf(scope));
}
#undef __TURNSTILE_SCOPE
