// expect: assertion
// A barrier orders the threads of a block among themselves, and is no fence for other blocks.
#include "words.h"
__device__ atomic_int flags[2], inside;
__global__ void run() {
  if (threadIdx.x == 0) flags[blockIdx.x].store(1, relaxed);
  __syncthreads();
  if (threadIdx.x == 1 && flags[1 - blockIdx.x].load(relaxed) == 0) assert(inside.fetch_add(1, relaxed) == 0);
}
int main() {
  run<<<2, 2>>>();
  return cudaDeviceSynchronize();
}
