// expect: verified
// The second flag may be stale for a while, but not for ever.
#include "words.h"
__device__ atomic_int x, y, z;
__global__ void run() {
  if (blockIdx.x == 0) {
    x.store(1, relaxed);
    y.store(1, relaxed);
  } else {
    while (y.load(relaxed) == 0) {}
    while (x.load(relaxed) == 0) {}
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
