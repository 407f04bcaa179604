// expect: assertion
// A store may take effect before one that its thread has not synchronised with.
#include "words.h"
__device__ atomic_int x, y, z;
__global__ void run() {
  if (blockIdx.x == 0) {
    x.store(1, relaxed);
    y.store(1, relaxed);
  } else if (y.load(relaxed) == 1) {
    x.store(2, relaxed);
    assert(x.load(relaxed) == 2);
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
