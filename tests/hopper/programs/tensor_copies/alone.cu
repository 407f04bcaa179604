// expect: verified
// args: --grid 2,2 --block 32 --arg in=tensor(f32,64x16,32x8,128B) --arg maps.out=tensor(f32,64x16,32x8,128B)
// A kernel that is checked alone gets its maps from the command line.
#include <cuda.h>

#include "../instructions.h"

#ifndef SIGN
#define SIGN
#endif

struct Maps {
  float factor;
  CUtensorMap out;
};

__global__ void scale(const __grid_constant__ CUtensorMap in, const __grid_constant__ Maps maps) {
  __shared__ alignas(1024) float tile[8][32];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) initialize(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    arriveAndExpect(&full, sizeof tile);
    loadBox(tile, &in, 32 * blockIdx.x, 8 * blockIdx.y, &full);
  }
  wait(&full, 0);
  for (auto& row : tile) row[threadIdx.x] *= SIGN maps.factor;
  fenceProxy();
  __syncthreads();
  if (threadIdx.x != 0) return;
  storeBox(&maps.out, 32 * blockIdx.x, 8 * blockIdx.y, tile);
  commit();
  waitForReads<0>();
}
