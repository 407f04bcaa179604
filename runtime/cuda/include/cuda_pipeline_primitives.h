// The C interface to a thread's asynchronous copies.
#pragma once

#include "cuda_awbarrier_primitives.h"
#include "model/async_copies.h"

__TURNSTILE_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  __ts_ptx_copy(to, from, bytes, bytes - zeros);
}
__TURNSTILE_DEVICE void __pipeline_commit() { __cudart::commitCopies(); }
__TURNSTILE_DEVICE void __pipeline_wait_prior(size_t latest) { __cudart::awaitCopies(latest); }
__TURNSTILE_DEVICE void __pipeline_arrive_on(__mbarrier_t* barrier) {
  __ts_arrive_as(__TS_INCLUDE_COPIES, __TS_SCOPE_BLOCK, barrier, 0, 0);
}
