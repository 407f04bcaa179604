// expect: verified
// One thread loads a tile, and all wait for its bytes.
#include "../instructions.h"

#ifndef EXPECTED
#define EXPECTED sizeof tile
#endif
#ifndef BYTES
#define BYTES sizeof tile
#endif
#ifndef START
#define START 0
#endif

__global__ void reverse(const int* in, int* out) {
  __shared__ alignas(16) int tile[64];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) initialize(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    arriveAndExpect(&full, EXPECTED);
    load(tile, in + START, BYTES, &full);
  }
#ifndef NO_WAIT
  wait(&full, 0);
#endif
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
  int* out = countingTo(64);
  reverse<<<1, 64>>>(countingTo(68), out);
  cudaDeviceSynchronize();
  for (int i = 0; i < 64; ++i) assert(out[i] == 63 - i);
}
