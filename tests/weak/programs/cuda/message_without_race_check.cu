// expect: assertion
// args: --no-check=data-race
// Stale reads do not depend on the check for races.
#include "words.h"
__device__ atomic_int x, y, z;
__global__ void run() {
  if (blockIdx.x == 0) {
    x.store(1, relaxed);
    y.store(1, relaxed);
  } else if (y.load(relaxed) == 1) {
    assert(x.load(relaxed) == 1);
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
