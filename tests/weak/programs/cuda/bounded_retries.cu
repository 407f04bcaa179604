// expect: assertion
// A load may stay stale for any number of tries.
#include "words.h"
__device__ atomic_int x, y, z;
__global__ void run() {
  if (blockIdx.x == 0) {
    x.store(1, relaxed);
    y.store(1, relaxed);
  } else if (y.load(relaxed) == 1) {
    int tries = 0;
    while (tries < 50 && x.load(relaxed) == 0) ++tries;
    assert(tries < 50);
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
