// expect: assertion
// The last block has not acquired the shares.
#include "words.h"
__device__ unsigned total, tickets;
__global__ void run() {
  atomicAdd(&total, 5);
  __threadfence();
  if (atomicAdd(&tickets, 1) != gridDim.x - 1) return;
  assert(atomicExch(&total, 0) == 5 * gridDim.x);
}
int main() {
  run<<<3, 1>>>();
  return cudaDeviceSynchronize();
}
