// expect: assertion
// A block's share may arrive after its ticket.
#include "words.h"
__device__ unsigned total, tickets;
__global__ void run() {
  atomicAdd(&total, 5);
  if (atomicAdd(&tickets, 1) != gridDim.x - 1) return;
  __threadfence();
  assert(atomicExch(&total, 0) == 5 * gridDim.x);
}
int main() {
  run<<<3, 1>>>();
  return cudaDeviceSynchronize();
}
