// Asynchronous copies in device code. Each is unordered with every thread until its issuer waits or its barrier's
// phase ends.
#pragma once

#include "threads.h"

// Bytes past `sourceBytes` become zero. With a `barrier` in shared memory, its present phase waits for the copy.
// Without one, the copy joins the thread's open batch.
extern "C" __device__ void __cudaBeginCopy(void* to, const void* from, size_t bytes, size_t sourceBytes,
                                           const void* barrier);

namespace cuda {

enum async_contract_fulfillment { none, async };

template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  explicit __TURNSTILE_ANYWHERE constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  __TURNSTILE_ANYWHERE constexpr operator size_t() const { return value; }
};

}  // namespace cuda

namespace __cudart {

__TURNSTILE_DEVICE void commitCopies() { __ts_order_async(__TS_COMMIT_COPIES, 0); }
// Waits for all committed batches but the `latest` ones.
__TURNSTILE_DEVICE void awaitCopies(size_t latest) { __ts_order_async(__TS_AWAIT_COPIES, latest); }

struct SingleThread {
  static __TURNSTILE_DEVICE size_t size() { return 1; }
  static __TURNSTILE_DEVICE size_t thread_rank() { return 0; }
};

// A device copies in units of what the types of the size and of the elements promise.
template <class To, class From, class Size>
__TURNSTILE_DEVICE void checkCopy(To* to, const From* from, Size size) {
  const size_t bytes = size;
  [[maybe_unused]] const size_t starts = __ts_inspect(__TS_ALIGNMENT, to) | __ts_inspect(__TS_ALIGNMENT, from);
  if constexpr (requires { Size::align; }) {
    __ts_check((starts | bytes) % Size::align == 0, __TS_INVALID_POINTER,
               "the addresses and the size of an asynchronous copy are not all multiples of %d, as its type says",
               int(Size::align));
  } else if constexpr (__is_same(To, From) && !__is_void(To)) {
    constexpr size_t unit = alignof(To) < 16 ? alignof(To) : 16;
    __ts_check((starts | bytes) % unit == 0, __TS_INVALID_POINTER,
               "the addresses and the size of an asynchronous copy are not all multiples of %d, as its elements need",
               int(unit));
  }
  __ts_check((size_t(to) - size_t(from) >= bytes) & (size_t(from) - size_t(to) >= bytes), __TS_API_MISUSE,
             "the source and the destination of an asynchronous copy overlap");
}

// A group may divide a copy in any way. Two ways are tried that give no byte to the same thread: an equal run of words
// for each, or the runs of the group's first half for its last thread and all others for its first.
template <class Group, class To, class From, class Size, class Copy>
__TURNSTILE_DEVICE void copyOwnShare(const Group& group, To* to, const From* from, Size size, Copy copy) {
  checkCopy(to, from, size);
  const size_t bytes = size;
  if constexpr (requires { group.__agreeOnCopy(to, from, bytes); }) group.__agreeOnCopy(to, from, bytes);
  const size_t threads = group.size();
  const size_t rank = group.thread_rank();
  const size_t run = ((bytes + 3) / 4 + threads - 1) / threads * 4;
  size_t start = run * rank;
  size_t end = start + run;
  if (threads > 1 && __ts_choose_once("the shares of a group's copy", 2) != 0) {
    if (rank != 0 && rank != threads - 1) return;
    start = rank == 0 ? run * (threads / 2) : 0;
    end = rank == 0 ? bytes : run * (threads / 2);
  }
  if (end > bytes) end = bytes;
  if (start < end) copy((char*)to + start, (const char*)from + start, end - start);
}

template <class Group, class To, class From, class Size>
__TURNSTILE_DEVICE void beginShareOfCopy(const Group& group, To* to, const From* from, Size size,
                                         const void* barrier = nullptr) {
  copyOwnShare(group, to, from, size,
               [=](char* ownTo, const char* ownFrom, size_t bytes)
                   __attribute__((always_inline)) { __cudaBeginCopy(ownTo, ownFrom, bytes, bytes, barrier); });
}

}  // namespace __cudart
