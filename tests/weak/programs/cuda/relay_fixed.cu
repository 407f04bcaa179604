// expect: verified
// Each link of the chain is fenced.
#include "words.h"
__device__ atomic_int x, y, z;
__global__ void run() {
  if (blockIdx.x == 0) {
    x.store(1, relaxed);
    __threadfence();
    y.store(1, relaxed);
  } else if (blockIdx.x == 1) {
    while (y.load(relaxed) == 0) {}
    __threadfence();
    z.store(1, relaxed);
  } else {
    while (z.load(relaxed) == 0) {}
    __threadfence();
    assert(x.load(relaxed) == 1);
  }
}
int main() {
  run<<<3, 1>>>();
  return cudaDeviceSynchronize();
}
