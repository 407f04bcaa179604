// expect: verified
// Stores in a loop leave finitely many states.
#include "words.h"
__device__ atomic_int x, y, z;
__global__ void run() {
  if (blockIdx.x == 0) {
    while (y.load(relaxed) == 0) {
      x.store(1, relaxed);
      x.store(0, relaxed);
    }
  } else {
    y.store(1, relaxed);
    assert(x.load(relaxed) < 2);
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
