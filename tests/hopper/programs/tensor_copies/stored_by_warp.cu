// expect: verified
// All lanes of a warp issue the same stores, which are then made once.
#include "../matrix_map.h"

#ifndef ISSUERS
#define ISSUERS 32
#endif
#ifndef ROW
#define ROW 0
#endif

__global__ void fill(const __grid_constant__ CUtensorMap map, int* rest) {
  __shared__ alignas(128) int rows[2][64];
  rows[0][threadIdx.x] = rows[1][threadIdx.x] = 7;
  fenceProxy();
  __syncthreads();
  if (threadIdx.x >= ISSUERS) return;
  storeBox(&map, 0, 0, rows[ROW]);
  store(rest, rows[1], sizeof rows[1]);
  commit();
  waitForReads<0>();
}

int main() {
  int* out = countingTo(128);
  fill<<<1, 64>>>(mapOf(out, 64, 1, 64, 64, 1), out + 64);
  cudaDeviceSynchronize();
  for (int i = 0; i < 128; ++i) assert(out[i] == 7);
}
