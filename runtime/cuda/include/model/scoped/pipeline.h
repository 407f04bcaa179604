// cuda::pipeline: that of one thread, and what is common to it and one that threads share.
#pragma once

#include "shared_pipeline.h"

namespace cuda {

// All of a thread's batches are in one queue, whichever pipeline has committed them. A pipeline only counts its own.
template <>
class pipeline<thread_scope_thread> {
 public:
  __TURNSTILE_DEVICE void producer_acquire() {}
  __TURNSTILE_DEVICE void producer_commit() {
    __cudart::commitCopies();
    ++committed_;
  }
  __TURNSTILE_DEVICE void consumer_wait() {
    if (awaited_ != committed_) __awaitAllBut(committed_ - awaited_ - 1);
  }
  template <class Duration>
  __TURNSTILE_DEVICE bool consumer_wait_for(const Duration& /*limit*/) {
    return consumer_wait(), true;
  }
  template <class Time>
  __TURNSTILE_DEVICE bool consumer_wait_until(const Time& /*limit*/) {
    return consumer_wait(), true;
  }
  __TURNSTILE_DEVICE void consumer_release() {}
  __TURNSTILE_DEVICE bool quit() { return true; }

  template <class Group, class To, class From, class Size>
  __TURNSTILE_DEVICE void __copy(const Group& group, To* to, const From* from, Size size) {
    __cudart::beginShareOfCopy(group, to, from, size);
  }
  __TURNSTILE_DEVICE void __awaitAllBut(uint8_t latest) {
    __cudart::awaitCopies(latest);
    awaited_ = committed_ - latest;
  }

 private:
  uint8_t committed_ = 0;
  uint8_t awaited_ = 0;
};

__TURNSTILE_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <uint8_t Latest>
__TURNSTILE_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>& own) {
  own.__awaitAllBut(Latest);
}

template <thread_scope scope>
__TURNSTILE_DEVICE void pipeline_producer_commit(pipeline<thread_scope_thread>& /*own*/, barrier<scope>& done) {
  done.__includeEarlierCopies();
}

template <class Group, class To, class From, class Size, thread_scope scope>
__TURNSTILE_DEVICE async_contract_fulfillment memcpy_async(const Group& group, To* to, const From* from, Size size,
                                                           pipeline<scope>& stages) {
  stages.__copy(group, to, from, size);
  return async;
}

template <class To, class From, class Size, thread_scope scope>
__TURNSTILE_DEVICE async_contract_fulfillment memcpy_async(To* to, const From* from, Size size,
                                                           pipeline<scope>& stages) {
  return cuda::memcpy_async(__cudart::SingleThread(), to, from, size, stages);
}

}  // namespace cuda
