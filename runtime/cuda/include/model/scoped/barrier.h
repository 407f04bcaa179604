// cuda::barrier, over the engine's counting barrier.
#pragma once

#include <utility>

#include "../async_copies.h"
#include "durations.h"
#include "standard_atomics.h"

namespace cuda {

struct __no_completion {};

namespace __details {

// The last thread to arrive in a phase runs the completion function, before its arrival counts.
template <thread_scope scope, class Completion>
class CompletionStep {
 public:
  CompletionStep() = default;
  __TURNSTILE_ANYWHERE CompletionStep(ptrdiff_t expected, Completion completion)
      : expected_(expected), pending_(expected), completion_(completion) {}

  __TURNSTILE_ANYWHERE void drop() { expected_.fetch_sub(1, memory_order_relaxed); }
  __TURNSTILE_ANYWHERE void arrive(ptrdiff_t count) {
    if (pending_.fetch_sub(count, memory_order_acq_rel) != count) return;
    pending_.store(expected_.load(memory_order_relaxed), memory_order_relaxed);
    completion_();
  }

 private:
  atomic<ptrdiff_t, scope> expected_;
  atomic<ptrdiff_t, scope> pending_;
  [[no_unique_address]] Completion completion_;
};

template <thread_scope scope>
struct CompletionStep<scope, __no_completion> {
  CompletionStep() = default;
  __TURNSTILE_ANYWHERE CompletionStep(ptrdiff_t /*expected*/, __no_completion /*nothing*/) {}

  __TURNSTILE_ANYWHERE void drop() {}
  __TURNSTILE_ANYWHERE void arrive(ptrdiff_t /*count*/) {}
};

}  // namespace __details

template <thread_scope scope, class Completion = __no_completion>
class barrier {
  static constexpr bool hasCompletion = !__is_same(Completion, __no_completion);
  static constexpr int engineScope = scope == thread_scope_thread ? thread_scope_block : scope;

 public:
  using arrival_token = uint64_t;

  barrier() = default;
  __TURNSTILE_ANYWHERE barrier(ptrdiff_t expected, Completion completion = {}) : step_(expected, completion) {
    __ts_check(size_t(expected) <= max(), __TS_API_MISUSE, "a barrier cannot expect %d arrivals", expected);
    __ts_arrive_as(__TS_INITIALIZE_COUNTER, engineScope, &counter_, 0, expected);
  }
  barrier(const barrier&) = delete;

  friend __TURNSTILE_ANYWHERE void init(barrier* target, ptrdiff_t expected, Completion completion = {}) {
    new (target) barrier(expected, completion);
  }
  static __TURNSTILE_ANYWHERE constexpr ptrdiff_t max() {
    return scope == thread_scope_block && !hasCompletion ? (1 << 20) - 1 : INT_MAX;
  }

  [[nodiscard]] __TURNSTILE_ANYWHERE arrival_token arrive(ptrdiff_t count = 1) {
    __ts_check(size_t(count) - 1 < max(), __TS_API_MISUSE, "a thread cannot arrive %d times at a barrier", count);
    step_.arrive(count);
    return __ts_arrive_as(__TS_ARRIVE_COUNTED, engineScope, &counter_, 0, count);
  }
  __TURNSTILE_ANYWHERE void arrive_and_drop() {
    step_.drop();
    step_.arrive(1);
    __ts_arrive_as(__TS_ARRIVE_AND_DROP, engineScope, &counter_, 0, 1);
  }
  __TURNSTILE_ANYWHERE void wait(arrival_token&& token) const { __ts_await_phase(&counter_, token); }
  __TURNSTILE_ANYWHERE void wait_parity(bool parity) const { __ts_await_phase(&counter_, parity); }
  __TURNSTILE_ANYWHERE void arrive_and_wait() { __ts_await_phase(&counter_, arrive()); }

  // Any time may pass before another thread moves.
  template <class Duration>
  [[nodiscard]] __TURNSTILE_ANYWHERE bool try_wait_for(arrival_token&& token, const Duration& /*limit*/) {
    return __ts_try_await_phase(&counter_, token);
  }
  template <class Time>
  [[nodiscard]] __TURNSTILE_ANYWHERE bool try_wait_until(arrival_token&& token, const Time& /*limit*/) {
    return __ts_try_await_phase(&counter_, token);
  }
  template <class Duration>
  [[nodiscard]] __TURNSTILE_ANYWHERE bool try_wait_parity_for(bool parity, const Duration& /*limit*/) {
    return __ts_try_await_phase(&counter_, parity);
  }
  template <class Time>
  [[nodiscard]] __TURNSTILE_ANYWHERE bool try_wait_parity_until(bool parity, const Time& /*limit*/) {
    return __ts_try_await_phase(&counter_, parity);
  }

  // A copy cannot run a completion function, so there the thread completes its copies at once, as it does on a device.
  // It does so too at a block's barrier outside shared memory.
  __TURNSTILE_DEVICE bool __canAwaitCopies() const {
    return !hasCompletion && (engineScope != thread_scope_block || __isShared(this));
  }
  template <class Group, class To, class From, class Size>
  __TURNSTILE_DEVICE async_contract_fulfillment __copy(const Group& group, To* to, const From* from, Size size) {
    if (__canAwaitCopies()) {
      __cudart::beginShareOfCopy(group, to, from, size, __isShared(this) ? &counter_ : nullptr);
      if (!__isShared(this)) __includeEarlierCopies();
    } else {
      __cudart::copyOwnShare(group, to, from, size, [](char* ownTo, const char* ownFrom, size_t bytes) {
        __builtin_memcpy(ownTo, ownFrom, bytes);
      });
    }
    return async;
  }
  // The phase does not end before the copies that the thread has begun without a barrier.
  __TURNSTILE_DEVICE void __includeEarlierCopies() {
    if (__canAwaitCopies()) return void(__ts_arrive_as(__TS_INCLUDE_COPIES, engineScope, &counter_, 0, 0));
    __cudart::commitCopies();
    __cudart::awaitCopies(0);
  }

 private:
  [[no_unique_address]] __details::CompletionStep<scope, Completion> step_;
  uint64_t counter_;
};

namespace std {
template <class Completion = __no_completion>
using barrier = cuda::barrier<thread_scope_system, Completion>;
}

namespace device {

// It is PTX's mbarrier.
__TURNSTILE_DEVICE uint64_t* barrier_native_handle(barrier<thread_scope_block>& own) {
  return reinterpret_cast<uint64_t*>(&own);
}

}  // namespace device

template <class Group, class To, class From, class Size, thread_scope scope, class Completion>
__TURNSTILE_DEVICE async_contract_fulfillment memcpy_async(const Group& group, To* to, const From* from, Size size,
                                                           barrier<scope, Completion>& done) {
  return done.__copy(group, to, from, size);
}

template <class To, class From, class Size, thread_scope scope, class Completion>
__TURNSTILE_DEVICE async_contract_fulfillment memcpy_async(To* to, const From* from, Size size,
                                                           barrier<scope, Completion>& done) {
  return done.__copy(__cudart::SingleThread(), to, from, size);
}

}  // namespace cuda
