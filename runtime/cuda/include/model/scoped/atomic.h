// cuda::atomic and cuda::atomic_ref, and their counterparts in cuda::std, which have the scope of the system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../ordered_atomics.h"
#include "standard_names.h"

namespace cuda {

namespace std {
enum class memory_order { relaxed, consume, acquire, release, acq_rel, seq_cst };
inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_consume = memory_order::consume;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;
}  // namespace std

using std::memory_order, std::memory_order_relaxed, std::memory_order_consume, std::memory_order_acquire,
    std::memory_order_release, std::memory_order_acq_rel, std::memory_order_seq_cst;

enum thread_scope {
  thread_scope_block = __TS_SCOPE_BLOCK,
  thread_scope_device = __TS_SCOPE_DEVICE,
  thread_scope_system = __TS_SCOPE_SYSTEM,
  thread_scope_thread,
};

namespace __details {

__TURNSTILE_ANYWHERE constexpr int orderOf(memory_order order, int possible = __TS_ACQUIRE_RELEASE) {
  return __cudart::orderOf(int(order), possible);
}
static_assert(int(memory_order_relaxed) == __ATOMIC_RELAXED && int(memory_order_release) == __ATOMIC_RELEASE);

using __cudart::BitsOf;

// A weak one is followed by __ts_succeeded.
template <thread_scope scope, bool isWeak = false, class Value>
__TURNSTILE_ANYWHERE Value access(int operation, int order, const volatile Value* target, Value value, Value expected) {
  if constexpr (sizeof(Value) > 8) {
    __ts_unsupported("an atomic of more than 8 bytes");
  } else if constexpr (!__is_arithmetic(Value) || __is_same(Value, bool)) {
    using Bits = BitsOf<Value>;
    static_assert(sizeof(Bits) == sizeof(Value), "an atomic has 1, 2, 4 or 8 bytes");
    return __builtin_bit_cast(
        Value, access<scope, isWeak>(operation, order, (const volatile Bits*)target, __builtin_bit_cast(Bits, value),
                                     __builtin_bit_cast(Bits, expected)));
  } else if constexpr (scope == thread_scope_thread) {
    // No other thread is within its scope, so to them it is a plain access.
    Value* plain = const_cast<Value*>(target);
    Value copy = *plain;
    // An order does nothing on the copy, but a relaxed update of a local variable would be a fault.
    const Value old = access<thread_scope_block, isWeak>(operation, __TS_ACQUIRE, &copy, value, expected);
    if (operation != __TS_LOAD) *plain = copy;
    return old;
  } else if constexpr (isWeak) {
    return __ts_weak_atomic(operation, scope, order, target, value, expected);
  } else {
    return __ts_atomic(operation, scope, order, target, value, expected);
  }
}

template <class Value>
__TURNSTILE_ANYWHERE bool sameBits(Value a, Value b) {
  return __builtin_bit_cast(BitsOf<Value>, a) == __builtin_bit_cast(BitsOf<Value>, b);
}

}  // namespace __details

__TURNSTILE_ANYWHERE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if (order != memory_order_relaxed && scope != thread_scope_thread) {
    __ts_fence(scope, __details::orderOf(order), __TS_FENCE_ALL);
  }
}

namespace __details {

// `Holder::__target` finds the value. The methods are const and volatile, so that one of each serves every object.
template <class Holder, class Value, thread_scope scope>
class Operations {
 public:
  using value_type = Value;
  using difference_type = ::std::conditional_t<__is_pointer(Value), ptrdiff_t, Value>;
  static constexpr bool is_always_lock_free = true;

  __TURNSTILE_ANYWHERE bool is_lock_free() const volatile { return true; }

  __TURNSTILE_ANYWHERE Value load(memory_order order = memory_order_seq_cst) const volatile {
    return apply(__TS_LOAD, orderOf(order, __TS_ACQUIRE), __builtin_bit_cast(Value, Zeros{}));
  }
  __TURNSTILE_ANYWHERE void store(Value value, memory_order order = memory_order_seq_cst) const volatile {
    apply(__TS_STORE, orderOf(order, __TS_RELEASE), value);
  }
  __TURNSTILE_ANYWHERE Value exchange(Value value, memory_order order = memory_order_seq_cst) const volatile {
    return apply(__TS_EXCHANGE, orderOf(order), value);
  }
  __TURNSTILE_ANYWHERE operator Value() const volatile { return load(); }

  __TURNSTILE_ANYWHERE bool compare_exchange_strong(Value& expected, Value value, memory_order onSuccess,
                                                    memory_order onFailure) const volatile {
    return compareExchange<false>(expected, value, onSuccess, onFailure);
  }
  __TURNSTILE_ANYWHERE bool compare_exchange_strong(Value& expected, Value value,
                                                    memory_order order = memory_order_seq_cst) const volatile {
    return compare_exchange_strong(expected, value, order, order);
  }
  __TURNSTILE_ANYWHERE bool compare_exchange_weak(Value& expected, Value value, memory_order onSuccess,
                                                  memory_order onFailure) const volatile {
    return compareExchange<true>(expected, value, onSuccess, onFailure);
  }
  __TURNSTILE_ANYWHERE bool compare_exchange_weak(Value& expected, Value value,
                                                  memory_order order = memory_order_seq_cst) const volatile {
    return compare_exchange_weak(expected, value, order, order);
  }

  // The device waits by polling, and needs no notice.
  __TURNSTILE_ANYWHERE void wait(Value old, memory_order order = memory_order_seq_cst) const volatile {
    while (sameBits(load(order), old)) {
    }
  }
  __TURNSTILE_ANYWHERE void notify_one() const volatile {}
  __TURNSTILE_ANYWHERE void notify_all() const volatile {}

#define __TURNSTILE_FETCH(name, operation)                                                                    \
  __TURNSTILE_ANYWHERE Value fetch_##name(difference_type operand, memory_order order = memory_order_seq_cst) \
      const volatile {                                                                                        \
    return apply(operation, orderOf(order), scaled(operand));                                                 \
  }
#define __TURNSTILE_FETCH_AND_OPERATOR(name, operation, symbol)                           \
  __TURNSTILE_FETCH(name, operation)                                                      \
  __TURNSTILE_ANYWHERE Value operator symbol##=(difference_type operand) const volatile { \
    return fetch_##name(operand) symbol operand;                                          \
  }
  __TURNSTILE_FETCH_AND_OPERATOR(add, __TS_ADD, +)
  __TURNSTILE_FETCH_AND_OPERATOR(sub, __TS_SUBTRACT, -)
  __TURNSTILE_FETCH_AND_OPERATOR(and, __TS_AND, &)
  __TURNSTILE_FETCH_AND_OPERATOR(or, __TS_OR, |)
  __TURNSTILE_FETCH_AND_OPERATOR(xor, __TS_XOR, ^)
  __TURNSTILE_FETCH(min, __is_unsigned(Value) ? __TS_MIN_UNSIGNED : __TS_MIN)
  __TURNSTILE_FETCH(max, __is_unsigned(Value) ? __TS_MAX_UNSIGNED : __TS_MAX)
#undef __TURNSTILE_FETCH_AND_OPERATOR
#undef __TURNSTILE_FETCH

  __TURNSTILE_ANYWHERE Value operator++() const volatile { return *this += 1; }
  __TURNSTILE_ANYWHERE Value operator--() const volatile { return *this -= 1; }
  __TURNSTILE_ANYWHERE Value operator++(int) const volatile { return fetch_add(1); }
  __TURNSTILE_ANYWHERE Value operator--(int) const volatile { return fetch_sub(1); }

 private:
  struct Zeros {
    char bytes[sizeof(Value)];
  };

  __TURNSTILE_ANYWHERE const volatile Value* target() const volatile {
    return const_cast<const Holder*>(static_cast<const volatile Holder*>(this))->__target();
  }
  __TURNSTILE_ANYWHERE Value apply(int operation, int order, Value value)
  const volatile { return access<scope>(operation, order, target(), value, value); }
  template <bool isWeak>
  __TURNSTILE_ANYWHERE bool compareExchange(Value& expected, Value value, memory_order onSuccess,
                                            memory_order onFailure) const volatile {
    const int failure =
        orderOf(onFailure, __TS_ACQUIRE) != __TS_RELAXED ? __TS_ACQUIRE_ON_FAILURE : __TS_RELAXED_ON_FAILURE;
    const int order = orderOf(onSuccess) + failure;
    const Value old = access<scope, isWeak>(__TS_COMPARE_EXCHANGE, order, target(), value, expected);
    const bool swapped = isWeak ? __ts_succeeded() : sameBits(old, expected);
    if (!swapped) expected = old;
    return swapped;
  }
  static __TURNSTILE_ANYWHERE Value scaled(difference_type operand) {
    if constexpr (__is_pointer(Value)) {
      return Value(operand * sizeof(*Value()));
    } else if constexpr (__is_class(Value)) {
      __ts_unsupported("arithmetic on a cuda::atomic of a class, such as __half");
    } else {
      return operand;
    }
  }
};

}  // namespace __details

template <class Value, thread_scope scope = thread_scope_system>
class atomic : public __details::Operations<atomic<Value, scope>, Value, scope> {
 public:
  atomic() = default;
  __TURNSTILE_ANYWHERE constexpr atomic(Value value) : value_(value) {}
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;

  __TURNSTILE_ANYWHERE Value operator=(Value value) { return this->store(value), value; }
  __TURNSTILE_ANYWHERE Value operator=(Value value) volatile { return this->store(value), value; }
  __TURNSTILE_ANYWHERE const Value* __target() const { return &value_; }

 private:
  alignas(sizeof(Value) < 4 ? 4 : sizeof(Value)) Value value_;
};

template <class Value, thread_scope scope = thread_scope_system>
class atomic_ref : public __details::Operations<atomic_ref<Value, scope>, ::std::remove_cv_t<Value>, scope> {
 public:
  static constexpr size_t required_alignment = sizeof(Value);

  explicit __TURNSTILE_ANYWHERE atomic_ref(Value& value) : target_(&value) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  __TURNSTILE_ANYWHERE auto operator=(::std::remove_cv_t<Value> value) const { return this->store(value), value; }
  __TURNSTILE_ANYWHERE Value* __target() const { return target_; }

 private:
  Value* target_;
};

namespace std {

template <class Value>
using atomic = cuda::atomic<Value>;
template <class Value>
using atomic_ref = cuda::atomic_ref<Value>;

class atomic_flag {
 public:
  atomic_flag() = default;
  __TURNSTILE_ANYWHERE constexpr atomic_flag(bool set) : state_(set) {}

  __TURNSTILE_ANYWHERE bool test(memory_order order = memory_order_seq_cst) const volatile {
    return state_.load(order);
  }
  __TURNSTILE_ANYWHERE bool test_and_set(memory_order order = memory_order_seq_cst) volatile {
    return state_.exchange(1, order);
  }
  __TURNSTILE_ANYWHERE void clear(memory_order order = memory_order_seq_cst) volatile { state_.store(0, order); }
  __TURNSTILE_ANYWHERE void wait(bool old, memory_order order = memory_order_seq_cst) const volatile {
    state_.wait(old, order);
  }
  __TURNSTILE_ANYWHERE void notify_one() volatile {}
  __TURNSTILE_ANYWHERE void notify_all() volatile {}

 private:
  atomic<int> state_;
};

}  // namespace std
}  // namespace cuda
