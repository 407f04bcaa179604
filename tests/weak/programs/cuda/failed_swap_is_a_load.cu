// expect: assertion
// A compare-and-swap that fails may have read an older store.
#include "words.h"
__device__ int word, flag;
__global__ void run() {
  if (blockIdx.x == 0) {
    if (atomicExch(&word, 1) == 0) atomicExch(&flag, 1);
  } else if (atomicAdd(&flag, 0) == 1) {
    assert(atomicCAS(&word, 1, 2) == 1);
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
