// expect: verified
// Each update depends on the one before, so no value can come out of thin air.
#include "words.h"
__device__ int owner, flag;
__global__ void run() {
  if (blockIdx.x == 0) {
    if (atomicCAS(&owner, 0, 1) == 0) atomicExch(&flag, 1);
  } else if (atomicAdd(&flag, 0) == 1) {
    assert(atomicAdd(&owner, 0) == 1);
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
