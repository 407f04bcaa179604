// The transactions of cuda::barrier and the bulk copies of sm_90, each as its PTX.
#pragma once

#include "barrier.h"

#define __cccl_lib_local_barrier_arrive_tx
#define __cccl_lib_experimental_ctk12_cp_async_exposure

typedef struct CUtensorMap_st CUtensorMap;

namespace cuda::device {

using __block_barrier = barrier<thread_scope_block>;

__TURNSTILE_DEVICE uint32_t __shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__TURNSTILE_DEVICE void barrier_expect_tx(__block_barrier& own, ptrdiff_t bytes) {
  __ts_check(size_t(bytes) <= own.max(), __TS_API_MISUSE, "a barrier cannot expect %ld bytes", bytes);
  asm volatile("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;" ::"r"(__shared_address(&own)),
               "r"(uint32_t(bytes)));
}

[[nodiscard]] __TURNSTILE_DEVICE __block_barrier::arrival_token barrier_arrive_tx(__block_barrier& own, ptrdiff_t count,
                                                                                  ptrdiff_t bytes) {
  barrier_expect_tx(own, bytes);
  return own.arrive(count);
}

namespace experimental {

__TURNSTILE_DEVICE void fence_proxy_async_shared_cta() { asm volatile("fence.proxy.async.shared::cta;"); }
__TURNSTILE_DEVICE void cp_async_bulk_commit_group() { asm volatile("cp.async.bulk.commit_group;"); }

template <int latest>
__TURNSTILE_DEVICE void cp_async_bulk_wait_group_read() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(latest));
}

__TURNSTILE_DEVICE void cp_async_bulk_global_to_shared(void* to, const void* from, uint32_t bytes,
                                                       __block_barrier& done) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
                   __shared_address(to)),
               "l"(from), "r"(bytes), "r"(__shared_address(&done)));
}

__TURNSTILE_DEVICE void cp_async_bulk_shared_to_global(void* to, const void* from, uint32_t bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to), "r"(__shared_address(from)),
               "r"(bytes));
}

#define __TURNSTILE_LIST(...) __VA_ARGS__
// The coordinates are the operands from the fourth on.
#define __TURNSTILE_TENSOR_COPIES(rank, text, parameters, ...)                                \
  __TURNSTILE_DEVICE void cp_async_bulk_tensor_##rank##_global_to_shared(                     \
      void* to, const CUtensorMap* map, __TURNSTILE_LIST parameters, __block_barrier& done) { \
    asm volatile("cp.async.bulk.tensor." #rank                                                \
                 ".shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {" text     \
                 "}], [%2];" ::"r"(__shared_address(to)),                                     \
                 "l"(map), "r"(__shared_address(&done)), __VA_ARGS__);                        \
  }                                                                                           \
  __TURNSTILE_DEVICE void cp_async_bulk_tensor_##rank##_shared_to_global(                     \
      const CUtensorMap* map, __TURNSTILE_LIST parameters, const void* from) {                \
    asm volatile("cp.async.bulk.tensor." #rank ".global.shared::cta.bulk_group [%1, {" text   \
                 "}], [%0];" ::"r"(__shared_address(from)),                                   \
                 "l"(map), "n"(0), __VA_ARGS__);                                              \
  }
__TURNSTILE_TENSOR_COPIES(1d, "%3", (int x), "r"(x))
__TURNSTILE_TENSOR_COPIES(2d, "%3, %4", (int x, int y), "r"(x), "r"(y))
__TURNSTILE_TENSOR_COPIES(3d, "%3, %4, %5", (int x, int y, int z), "r"(x), "r"(y), "r"(z))
__TURNSTILE_TENSOR_COPIES(4d, "%3, %4, %5, %6", (int x, int y, int z, int u), "r"(x), "r"(y), "r"(z), "r"(u))
__TURNSTILE_TENSOR_COPIES(5d, "%3, %4, %5, %6, %7", (int x, int y, int z, int u, int v), "r"(x), "r"(y), "r"(z), "r"(u),
                          "r"(v))
#undef __TURNSTILE_TENSOR_COPIES
#undef __TURNSTILE_LIST

}  // namespace experimental

template <class Element, size_t alignment>
__TURNSTILE_DEVICE async_contract_fulfillment memcpy_async_tx(Element* to, const Element* from,
                                                              aligned_size_t<alignment> size, __block_barrier& done) {
  static_assert(alignment >= 16, "a bulk copy needs an alignment of 16 bytes");
  __cudart::checkCopy(to, from, size);
  experimental::cp_async_bulk_global_to_shared(to, from, size, done);
  return async;
}

}  // namespace cuda::device
