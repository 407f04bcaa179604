// expect: verified
// The tile lies in dynamic shared memory, which follows a static barrier.
#include "../matrix_map.h"

#ifndef ALIGNMENT
#define ALIGNMENT 128
#endif

__global__ void copy(const __grid_constant__ CUtensorMap map) {
  __shared__ uint64_t full;
  extern __shared__ __align__(ALIGNMENT) int memory[];
  int* tile = memory;
#ifdef ROUNDS
  const uint32_t start = shared(memory);
  tile += (((start + 127) & ~127) - start) / sizeof(int);
#endif
  if (threadIdx.x % 128 != 0) return;
  initialize(&full, 1);
  arriveAndExpect(&full, 16);
  loadBox(tile, &map, 0, 0, &full);
  wait(&full, 0);
  assert(tile[3] == 3);
}

int main() {
  copy<<<1, 128, 16 + 128>>>(mapOf(countingTo(4), 4, 1, 4, 4, 1));
  return cudaDeviceSynchronize();
}
