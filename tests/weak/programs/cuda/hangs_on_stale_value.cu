// expect: deadlock
// The second block copies a stale count, and then waits for a value that never comes.
#include "words.h"
__device__ atomic_int x, y, z;
__global__ void run() {
  if (blockIdx.x == 0) {
    x.store(1, relaxed);
    y.store(1, relaxed);
  } else {
    while (y.load(relaxed) == 0) {}
    const int count = x.load(relaxed);
    while (y.load(relaxed) != count) {}
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
