// One warp hands a value to another by a relaxed arrival.
#include "pipeline.h"

__global__ void handOver(int* out) {
  __shared__ int value;
  __shared__ uint64_t full;
  if (threadIdx.x == 0) initBarrier(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    value = 1;
#ifdef FENCES
    __threadfence_block();
#endif
    asm volatile("mbarrier.arrive.relaxed.cta.shared::cta.b64 _, [%0];" ::"r"(smem(&full)) : "memory");
  } else if (threadIdx.x == 32) {
    wait(&full, 0);
    *out = value;
  }
}
