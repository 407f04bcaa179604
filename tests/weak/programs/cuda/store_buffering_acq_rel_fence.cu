// expect: assertion
// A fence that only acquires and releases does not order a store before a later load.
#include "words.h"
__device__ atomic_int flags[2], inside;
__global__ void run() {
  flags[blockIdx.x].store(1, relaxed);
  cuda::atomic_thread_fence(cuda::memory_order_acq_rel);
  if (flags[1 - blockIdx.x].load(relaxed) == 0) assert(inside.fetch_add(1, relaxed) == 0);
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
