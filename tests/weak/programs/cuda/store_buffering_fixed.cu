// expect: verified
// `__threadfence` is sequentially consistent.
#include "words.h"
__device__ atomic_int flags[2], inside;
__global__ void run() {
  flags[blockIdx.x].store(1, relaxed);
  __threadfence();
  if (flags[1 - blockIdx.x].load(relaxed) == 0) assert(inside.fetch_add(1, relaxed) == 0);
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
